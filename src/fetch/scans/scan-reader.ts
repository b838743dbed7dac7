// Reads a PDF's scanned pages by OCR, a few in each call, and says which are left.

import { availableParallelism } from 'node:os';
import { withDeadline } from '../../core/abort.js';
import { abortError, toWebError, WebError } from '../../core/errors.js';
import { MemoryRateLimiter } from '../../core/memory-rate-limiter.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { listPages, type PageRange } from '../../core/page-numbers.js';
import type { WorkerPool } from '../../core/workers/pool.js';
import type { RecognisedPage } from '../../formats/pdf/types.js';
import { drawForOcrTask, readHocrTask } from '../../formats/worker-tasks.js';
import type { TimeBudget } from '../time-budget.js';
import { chooseLanguages } from './languages.js';
import { findTesseract, INSTALL_TESSERACT, inspectTesseract, recognise, type Tesseract } from './tesseract.js';

export interface OcrSettings {
  ocr: 'auto' | 'never';
  ocrLanguages: string[];
}

/** The recognised pages of one document, by page number and languages. */
export interface RecognisedStore {
  get(number: number, languages: string[]): Promise<RecognisedPage | undefined>;
  put(number: number, languages: string[], page: RecognisedPage): Promise<void>;
}

export interface ScanJob {
  bytes: Uint8Array;
  /** The pages that the caller will look at. By default all. */
  range?: PageRange;
  /** Read as many pages as the time allows, since no model waits for them. */
  readsAll?: boolean;
  budget: TimeBudget;
  /** Missing for a document that may not be cached. */
  store?: RecognisedStore;
  /** Converts the document again, with these pages' words. */
  convert(recognised: Record<number, RecognisedPage>): Promise<Page>;
}

interface Outcome {
  recognised: Record<number, RecognisedPage>;
  notices: Notice[];
  /** Why a page that was due is unread, and what to do about that. */
  failure?: WebError;
}

const PAGES_A_CALL = 5;
/** OCR gets this share of the time that is left. The rest is for laying out its words. */
const TIME_SHARE = 0.6;
const PROCESSES = { concurrency: Math.min(availableParallelism(), 4), interval: 0 };
/** Shared by every reader in this process, as the cores are. */
const permits = new MemoryRateLimiter();

export class ScanReader {
  constructor(
    private readonly settings: OcrSettings,
    private readonly pool: WorkerPool,
  ) {}

  /** The page with the words of the scans that are cached or that this call reads. If it stays empty, `noText` says why. */
  async read(page: Page, job: ScanJob): Promise<Page> {
    if (!page.scans) return page;
    const outcome: Outcome = { recognised: {}, notices: [] };
    const late = (): WebError =>
      new WebError('timeout', 'OCR ran out of time; the operator can raise the timeout setting.');
    const { budget } = job;
    const seconds = budget.secondsLeft * TIME_SHARE;
    const recogniseAll = (signal: AbortSignal): Promise<void> => this.#recognise(page, job, outcome, signal);
    await budget
      .run('reading scanned pages', (signal) => withDeadline(seconds, late, signal, recogniseAll))
      .catch((error: unknown) => {
        outcome.failure = toWebError(error);
      });
    if (budget.signal.aborted) throw abortError(budget.signal);
    const { failure } = outcome;
    const recognised = { ...outcome.recognised };
    const isRead = Object.keys(recognised).length > 0;
    const read = isRead || page.needsLayout ? await job.convert(recognised) : page;
    const unread = read.scans?.unread ?? [];
    const notices = [
      ...(unread.length > 0 ? [unreadNotice(unread, job, failure)] : []),
      ...read.notices.filter(({ code }) => code !== 'scanned_pages'),
      ...outcome.notices,
    ];
    // While pages are still to be read, blank ones at the front are no reason to fail.
    if (!read.noText || (unread.length > 0 && (isRead || !failure))) return { ...read, notices, noText: undefined };
    if (!failure) return { ...read, notices };
    const code = failure.code === 'not_configured' ? 'unsupported' : failure.code;
    const message = `${read.noText.message} ${failure.message}`;
    return { ...read, notices, noText: new WebError(code, message, { quote: failure.quote }).toJSON() };
  }

  /** Fills `outcome` as pages finish, so that those are kept when the time runs out. */
  async #recognise(page: Page, job: ScanJob, outcome: Outcome, signal: AbortSignal): Promise<void> {
    const { range, readsAll, store } = job;
    const tesseract = await this.#open(signal);
    const { codes, missing } = chooseLanguages(tesseract.languages, this.settings.ocrLanguages, page.metadata.language);
    const lack = `Tesseract has no data for ${missing.join(', ')}`;
    const remedy = 'The operator can install that data, or set ocrLanguages.';
    if (codes.length === 0) throw new WebError('not_configured', `${lack}. ${remedy}`);
    if (missing.length > 0)
      outcome.notices.push(notice('ocr_language', `${lack}, so OCR used ${codes.join(', ')}. ${remedy}`));

    const due: number[] = [];
    for (const number of page.scans?.unread ?? []) {
      const known = await store?.get(number, codes);
      if (known) outcome.recognised[number] = known;
      else if (!range || (range.first <= number && number <= range.last)) due.push(number);
    }
    const queue = readsAll ? due : due.slice(0, PAGES_A_CALL);
    const work = async (): Promise<void> => {
      for (let number = queue.shift(); number && !signal.aborted; number = queue.shift()) {
        try {
          outcome.recognised[number] = await this.#recognisePage(tesseract, number, codes, job, signal);
        } catch (error) {
          if (!signal.aborted) outcome.failure = toWebError(error);
        }
      }
    };
    await Promise.all(Array.from({ length: PROCESSES.concurrency }, work));
  }

  async #open(signal: AbortSignal): Promise<Tesseract> {
    if (this.settings.ocr === 'never')
      throw new WebError('not_configured', 'OCR is off: the operator can set ocr to "auto".');
    const path = findTesseract();
    if (!path) throw new WebError('not_configured', `For OCR, the operator can ${INSTALL_TESSERACT}.`);
    return inspectTesseract(path, signal);
  }

  async #recognisePage(
    tesseract: Tesseract,
    number: number,
    languages: string[],
    { bytes, store }: ScanJob,
    signal: AbortSignal,
  ): Promise<RecognisedPage> {
    const release = await permits.take('tesseract', PROCESSES, signal);
    try {
      // Another call may have read the page during the wait.
      const known = await store?.get(number, languages);
      if (known) return known;
      const picture = await this.pool.run(drawForOcrTask, [bytes, number], { signal });
      const hocr = await recognise(tesseract, picture, languages, signal);
      const page = await this.pool.run(readHocrTask, [hocr], { signal });
      await store?.put(number, languages, page);
      return page;
    } finally {
      release();
    }
  }
}

function unreadNotice(unread: number[], { range, store }: ScanJob, failure: WebError | undefined): Notice {
  const ahead = unread.filter((number) => number >= (range?.first ?? 1));
  const next = (ahead.length > 0 ? ahead : unread).slice(0, PAGES_A_CALL);
  const section = next.length > 1 ? `pages ${next[0]}-${next.at(-1)}` : `page ${next[0]}`;
  const again = store ? ', and each call with no `section` or `startIndex` adds more' : '';
  const step =
    failure?.code === 'not_configured'
      ? `\`screenshot: true\` with \`section\` "page ${next[0]}" shows one.`
      : `A fetch with \`section\` "${section}" reads on by OCR${again}.`;
  const cause = `The content of ${listPages(unread)} is scanned or a picture, and was not read or searched.`;
  return notice('scanned_pages', [cause, step, failure?.message].filter(Boolean).join(' '));
}
