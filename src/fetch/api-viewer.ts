// Reads a Swagger UI, Redoc or Scalar page from the API description that it shows.

import { toWebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { ApiViewer, Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import type { LinkedFile, LinkedTexts } from '../formats/source.js';
import type { NamedDescription, ViewerSettings } from '../formats/viewer-settings.js';
import { viewerSettingsTask } from '../formats/worker-tasks.js';
import { escapeInline, writeLink } from '../markdown/spans.js';
import type { CachedResponse } from './cache/responses.js';
import { type LinkedFileDeps, type LinkedFileLimits, LinkedFiles } from './linked-files.js';
import type { LoadContext } from './load-context.js';
import { withChanges, withNotices } from './loaded-page.js';
import { REFERENCE_LIMITS, withReferencedFiles } from './referenced-files.js';
import type { ReaderDeps } from './site-reader.js';

export { anchorForViewerFragment } from './operation-fragment.js';

type ViewerDeps = LinkedFileDeps & Pick<ReaderDeps, 'converter' | 'pool'>;

/** For the page's scripts, its configuration and the description together. */
const VIEWER_LIMITS: LinkedFileLimits = { files: 12, fileBytes: 40_000_000, totalBytes: 50_000_000, timeShare: 0.6 };
/** Of the files that a rendering loaded, this many are tried. */
const MAX_TRIED = 4;
/** A longer script that embeds no description is a bundle, whose libraries have `url` keys of their own. */
const MAX_INITIALIZER = 100_000;
const MAX_NAME = 100;

/** The page with `line` above its text. Addresses go there, since a notice holds nothing that a site chose. */
function withFirstLine(page: Page, line: string, named: NamedDescription[]): Page {
  const shift = line.length + 2;
  const known = new Set(page.links.map(({ url }) => url));
  const added = named.filter(({ url }) => !known.has(url)).map(({ url, name = '' }) => ({ url, text: name }));
  const moved = withChanges(page, ({ text, anchors, definitions, links }) => ({
    text: `${line}\n\n${text}`.trimEnd(),
    anchors: anchors.map(({ id, index }) => ({ id, index: index + shift })),
    definitions: definitions.map(({ start, termEnd, end }) => ({
      start: start + shift,
      termEnd: termEnd + shift,
      end: end + shift,
    })),
    links: [...links, ...added],
  }));
  if (!moved.main) return moved;
  const blocks = moved.main.blocks.map((block) => block.map((index) => index + shift) as typeof block);
  return { ...moved, main: { ...moved.main, blocks: [[0, line.length, 0, line.length], ...blocks] } };
}

function listOf(descriptions: NamedDescription[]): string {
  return descriptions
    .map(({ url, name }) => writeLink(name ? escapeInline(oneLine(name, MAX_NAME)) : url, url))
    .join(', ');
}

/** One load's search for the description: in the page as it was sent, and then as it was rendered. */
export class ViewerReader {
  readonly #files: LinkedFiles;
  #references: LinkedFiles | undefined;
  /** What the page names, as absolute URLs. */
  #named: NamedDescription[] = [];
  #failure: string | undefined;

  constructor(
    private readonly response: CachedResponse,
    private readonly deps: ViewerDeps,
    private readonly context: LoadContext,
  ) {
    this.#files = new LinkedFiles(VIEWER_LIMITS, deps, context);
  }

  get responses(): CachedResponse[] {
    return [...this.#files.responses, ...(this.#references?.responses ?? [])].filter(({ status }) => status < 400);
  }

  get namesDescription(): boolean {
    return this.#named.length > 0;
  }

  /** The description as the page, if the page is only a viewer. `loaded` is the data that a rendering of it asked for. */
  async read({ apiViewer: viewer, links }: Page, loaded: string[] = []): Promise<Page | undefined> {
    const page = viewer && (await this.#readDescription(viewer, loaded));
    if (!page) return undefined;
    // A crawl goes on through the menus around the viewer.
    const known = new Set(page.links.map(({ url }) => url));
    return { ...page, links: [...page.links, ...links.filter(({ url }) => !known.has(url))] };
  }

  async #readDescription(viewer: ApiViewer, loaded: string[]): Promise<Page | undefined> {
    const settings = this.namesDescription ? undefined : await this.#readSettings(viewer);
    const { descriptions = [], embedded } = settings ?? {};
    if (descriptions.length > 0) this.#named = descriptions;
    if (!viewer.isAlone || this.context.options.render) return undefined;
    const label = viewer.label && ` Beside the viewer, the page says: ${escapeInline(viewer.label)}`;
    if (embedded) {
      const page = await this.#convert({ url: this.response.url, text: embedded });
      if (page) return withFirstLine(page, `Read from the API description that this page embeds.${label}`, []);
    }
    const others = loaded.filter((url) => url !== this.#named[0]?.url).slice(0, MAX_TRIED);
    for (const tried of [...descriptions.slice(0, 1), ...others.map((url) => ({ url }))]) {
      const file = await this.#download(tried.url);
      const page = file && (await this.#convert(file));
      if (!page) continue;
      const rest = this.#named.filter(({ url }) => url !== tried.url);
      const more = rest.length > 0 ? ` The page also offers ${listOf(rest)}.` : '';
      return withFirstLine(
        { ...page, url: this.response.url },
        `Read from the API description ${listOf([tried])}.${more}${label}`,
        rest,
      );
    }
    return undefined;
  }

  /** The page's own text, with the addresses of the descriptions that were not read. */
  explain(page: Page): Page {
    const opening = 'This page shows an API description, whose parameters, bodies and responses its text may lack.';
    if (!this.namesDescription) {
      const next = this.context.options.render ? 'Try without `render`, or look' : 'Look';
      const text = `${opening} ${next} for a link to its JSON or YAML file.`;
      return withNotices(page, [notice('api_description_unread', text)]);
    }
    const cause = this.#failure ? ` It could not be read (${this.#failure}).` : '';
    const text = `${opening}${cause} Its address is at the top: fetch that.`;
    const linked = withFirstLine(page, `API description: ${listOf(this.#named)}`, this.#named);
    return withNotices(linked, [notice('api_description_unread', text)]);
  }

  async #download(address: string): Promise<LinkedFile | undefined> {
    const { responses } = this.#files;
    const before = responses.length;
    const file = await this.#files.read(URL.parse(address));
    const status = responses.slice(before).at(-1)?.status ?? 0;
    if (!file) this.#failure ??= status >= 400 ? `HTTP ${status}` : 'blocked, unreachable or too large';
    return file;
  }

  async #readSettings({ settings: inline, scriptUrls, base }: ApiViewer): Promise<ViewerSettings> {
    const { pool } = this.deps;
    const { signal } = this.context.budget;
    const scripts = [...inline];
    const scan = (sources: string[]): Promise<ViewerSettings> =>
      pool.run(viewerSettingsTask, [sources, new URL(this.response.url).search], { signal });
    let settings = await scan(scripts);
    for (const url of scriptUrls) {
      if (settings.embedded || settings.configUrl || settings.descriptions.length > 0) break;
      const source = (await this.#files.read(new URL(url)))?.text ?? '';
      if (source.length > MAX_INITIALIZER && !source.includes('swaggerDoc')) continue;
      scripts.push(source);
      settings = await scan(scripts);
    }
    // Beside a `configUrl`, springdoc leaves Swagger UI's sample address in place, so that one is no fallback.
    if (settings.configUrl) {
      const config = await this.#files.read(URL.parse(settings.configUrl, base));
      if (!config) return { descriptions: [] };
      const configured = await scan([config.text]);
      if (configured.embedded || configured.descriptions.length > 0) settings = configured;
    }
    const descriptions = settings.descriptions.flatMap((each) => {
      const url = URL.parse(each.url, base);
      return url && /^https?:$/.test(url.protocol) ? { ...each, url: url.href } : [];
    });
    return { ...settings, descriptions };
  }

  /** Undefined if the file is no API description, or is past the converter's limits. */
  async #convert({ url, text }: LinkedFile): Promise<Page | undefined> {
    const { deps, context } = this;
    const source = { url, contentType: 'text/plain; charset=utf-8', bytes: Buffer.from(text) };
    const convert = (linked?: LinkedTexts): Promise<Page> => {
      const storable = [this.response, ...this.responses].every((each) => each.storable);
      return deps.converter.convert({ ...source, linked }, { storable }, context);
    };
    try {
      const first = await convert();
      if (first.format === 'openapi') {
        this.#references = new LinkedFiles(REFERENCE_LIMITS, deps, context);
        return { ...(await withReferencedFiles(first, this.#references, convert)), referencedFiles: undefined };
      }
      this.#failure ??= 'it is not OpenAPI 2 or 3';
    } catch (error) {
      context.budget.signal.throwIfAborted();
      this.#failure ??= toWebError(error).code;
    }
    return undefined;
  }
}
