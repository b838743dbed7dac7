// What a reader makes of an API's replies, as plain data that a worker thread writes as Markdown.

import type { PageMetadata } from '../core/metadata.js';
import type { Notice } from '../core/notice.js';
import type { Link } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { destination, fencedCode } from '../markdown/escape.js';
import { resolveLink } from '../markdown/links.js';
import type { PostHeader } from '../markdown/posts.js';
import { escapeLine } from '../markdown/spans.js';

/** What relative links in Markdown are resolved against. */
export interface LinkBase {
  url: string;
  /** What a leading `/` stands for, if not the origin. */
  root?: string;
}

/** A post, or with `heading` a part of another kind. Its text cannot reach outside it. */
export interface DocumentSection extends PostHeader {
  /** Plain text. */
  heading?: string;
  /** 0, the default, for a post of the thread itself; 1 for a reply to one, and so on. */
  depth?: number;
  markdown?: string;
  html?: string;
  /** The page's URL by default. */
  base?: LinkBase;
  /** The URL fragments that lead here on the site. */
  ids?: string[];
}

type Optional<T> = T | false | '' | undefined;

export interface ReaderDocument {
  /** Plain text. */
  title: string;
  /** Paragraphs under the title, as Markdown: see `factLine` and `autolink`. */
  intro: Optional<string>[];
  sections: DocumentSection[];
  metadata?: PageMetadata;
  /** Besides those in the text. */
  links?: Link[];
  notices?: Notice[];
  /** The id of the section at which reading starts. */
  opensAt?: string;
}

/** Facts in plain text, as one line of Markdown. */
export function factLine(...facts: Optional<string>[]): string {
  return escapeLine(oneLine(facts.filter(Boolean).join(' · ')));
}

/** Empty unless `url` is a web address. */
export function autolink(url: string | undefined): string {
  const href = url && resolveLink(url, '');
  return href ? `<${destination(href)}>` : '';
}

export function codeBlock(code: string, language = ''): string {
  return fencedCode(code.replace(/\r?\n$/, ''), language);
}

/** `YYYY-MM-DD`, from ISO 8601. */
export function dayOf(time: string | undefined): string | undefined {
  return /^\d{4}-\d\d-\d\d/.exec(time ?? '')?.[0];
}
