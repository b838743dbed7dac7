import * as z from 'zod';
import { WebError } from '../../core/errors.js';
import { tryParseJson } from '../../core/json.js';
import { oneLine } from '../../core/text.js';

export const MANIFEST = 'manifest.json';
export const INDEX = 'llms.txt';
export const JOURNAL = '.webtrawl-journal';
export const FOLDER_FORMAT = 1;

const known = z.object({
  url: z.url(),
  depth: z.number(),
  isTwin: z.boolean().optional(),
  isGone: z.boolean().optional(),
});

const savedPage = known.extend({
  /** Where `url` led, if it redirected. */
  finalUrl: z.url().optional(),
  file: z.string().endsWith('.md'),
  title: z.string(),
  summary: z.string(),
  length: z.number(),
  hash: z.string(),
  etag: z.string().optional(),
  lastModified: z.string().optional(),
  converter: z.string().optional(),
  /** It was `no-store` or depended on a cookie, or was read with configured headers or from a private address. */
  restrictions: z.array(z.string()).optional(),
});

const manifestSchema = z.object({
  version: z.literal(FOLDER_FORMAT),
  url: z.string(),
  /** The crawl's scope, once the start page has been read. */
  root: z.url().optional(),
  /** As JSON, the options that decide which links count and what a page's text is. */
  bounds: z.string(),
  pages: z.array(savedPage),
  /** Links that have no file, which an unchanged page would not show again. */
  pending: z.array(known),
});

/** One line of the journal: a page that is done in this pass, and the links that came with it. */
export const journalLine = z.object({ root: z.url(), page: savedPage, found: z.array(known) });

export type SavedPage = z.infer<typeof savedPage>;
export type Manifest = z.infer<typeof manifestSchema>;

export function parseManifest(text: string, dir: string): Manifest {
  const data = tryParseJson(text);
  const result = manifestSchema.safeParse(data);
  if (result.success) return result.data;
  const isNewer = Number(Object(data).version) > FOLDER_FORMAT;
  const problem = isNewer ? 'is from a newer webtrawl. Upgrade' : "is damaged or is not webtrawl's. Move it away";
  throw new WebError('invalid_input', `${MANIFEST} in ${dir} ${problem}, or choose another folder.`);
}

/** The llms.txt index of the saved pages. */
export function formatIndex({ url, pages }: Manifest): string {
  const label = (text: string): string => oneLine(text).replace(/[\\[\]<]/g, '\\$&');
  const entries = pages.map(
    ({ file, title, summary }) => `- [${label(title) || file}](${file})${summary && `: ${label(summary)}`}\n`,
  );
  return `# ${label(pages[0]?.title ?? '') || url}\n\n> Saved from ${url}\n\n## Pages\n\n${entries.join('')}`;
}

/** The start URL and the files of an llms.txt that `formatIndex` wrote. Undefined for any other. */
export function parseIndex(text: string): { url: string; files: string[] } | undefined {
  const url = /^# .*\s+> Saved from (\S+)\s+## Pages\s/.exec(text)?.[1];
  const files = [...text.matchAll(/^- \[(?:[^\\\]\n]|\\.)*\]\(([^()\s]+\.md)\)/gm)].map(([, file = '']) => file);
  return url ? { url, files } : undefined;
}
