import { type ChildProcess, fork } from 'node:child_process';
import type { CorpusPage } from '../../training/corpus.js';

/** HTML to Markdown. */
export type Converter = (html: string, url: string) => string | Promise<string>;

export const OURS = 'webtrawl';
export const READABILITY = 'Readability';
export const DEFUDDLE = 'Defuddle';
/** Tokenizing alone, as a yardstick. */
export const BARE = 'Bare htmlparser2 pass';

/** Each loads its own packages only. */
export const CONTENDERS: Record<string, () => Promise<Converter>> = {
  async [OURS]() {
    const { extract } = await import('../../build/html/extract.js');
    return (html, url) => extract(html, { url }).markdown;
  },
  async [READABILITY]() {
    const { Readability } = await import('@mozilla/readability');
    const { parseHTML } = await import('linkedom');
    const turndown = new (await import('turndown')).default();
    return (html) => turndown.turndown(new Readability(parseHTML(html).document).parse()?.content ?? '');
  },
  async [DEFUDDLE]() {
    const { Defuddle } = await import('defuddle/node');
    // Without `useAsync: false`, Defuddle's site extractors make requests of their own.
    return async (html, url) => (await Defuddle(html, url || undefined, { markdown: true, useAsync: false })).content;
  },
  async [BARE]() {
    const { Parser } = await import('htmlparser2');
    return (html) => {
      new Parser({ onopentag() {}, ontext() {} }).end(html);
      return '';
    };
  },
};

export interface PageSource {
  html: string;
  url: string;
}

export interface Outcome {
  /** Empty if the converter threw. */
  markdown: string;
  /** CPU time of all threads, the compiler's and the garbage collector's included. */
  milliseconds: number;
}

/** For each contender, its outcome on each page. */
export type Outcomes = Record<string, Outcome[]>;

const PAGES_PER_TURN = 50;

export function* sourcesOf(pages: CorpusPage[]): Generator<PageSource> {
  for (const { html, url } of pages) yield { html: html(), url };
}

export async function convertEach(convert: Converter, pages: Iterable<PageSource>): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { html, url } of pages) {
    const start = process.cpuUsage();
    let markdown = '';
    try {
      markdown = await convert(html, url);
    } catch (error) {
      console.error(`Failed on ${url}: ${error}`);
    }
    const { user, system } = process.cpuUsage(start);
    outcomes.push({ markdown, milliseconds: (user + system) / 1000 });
  }
  return outcomes;
}

function answerOf(child: ChildProcess): Promise<Outcome[]> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error(`The process of ${child.spawnargs.at(-1)} ended early.`));
    child.once('exit', fail).once('message', (outcomes: Outcome[]) => {
      child.off('exit', fail);
      resolve(outcomes);
    });
  });
}

/**
 * Each contender starts cold in a process of its own, so that none collects another's garbage. They take turns, so
 * that a busy moment costs them alike.
 */
export async function convertAll(names: string[], pages: CorpusPage[]): Promise<Outcomes> {
  const script = new URL('contender-process.ts', import.meta.url);
  const contenders = names.map((name) => ({
    name,
    child: fork(script, [name], { execArgv: ['--import', 'tsx'] }),
    outcomes: [] as Outcome[],
  }));
  try {
    await Promise.all(contenders.map(({ child }) => answerOf(child)));
    for (let first = 0; first < pages.length; first += PAGES_PER_TURN) {
      const turn = [...sourcesOf(pages.slice(first, first + PAGES_PER_TURN))];
      for (const { child, outcomes } of contenders) {
        child.send(turn);
        outcomes.push(...(await answerOf(child)));
      }
    }
  } finally {
    for (const { child } of contenders) child.kill();
  }
  return Object.fromEntries(contenders.map(({ name, outcomes }) => [name, outcomes]));
}
