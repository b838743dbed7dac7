// Finds the copy of a page that was read before, and tells whether a load differs from it.
import { untilAborted } from '../core/abort.js';
import { withoutAnchor } from '../core/hosts.js';
import type { Page } from '../core/page.js';
import { maskSecrets, secretsOf } from '../core/secrets.js';
import { VERSION } from '../core/version.js';
import type { AccessRules } from './access.js';
import { SNAPSHOT_SECONDS } from './cache/cache.js';
import { CONVERTER_VERSION } from './cache/conversions.js';
import type { History, HistoryStore, ReadCopy } from './cache/history.js';
import type { CachedResponse, ResponseCache } from './cache/responses.js';
import { contentHash, digest } from './cache/store.js';
import type { LoadContext } from './load-context.js';
import { withChanges } from './loaded-page.js';
import type { PageConverter } from './page-converter.js';
import type { HookRunner } from './page-hooks.js';
import type { EarlierCopy, LoadedPage, Tracking } from './types.js';

interface TrackerDeps {
  store: HistoryStore;
  responses: ResponseCache | undefined;
  converter: PageConverter;
  access: AccessRules;
  hooks: HookRunner;
  hasManyUsers: boolean;
}

interface Found {
  copy: ReadCopy;
  /** Set unless the store has it. */
  page?: Page;
}

/** Site readers are outside the converter's hash, so the release counts too. */
const MADE_BY = digest(VERSION, CONVERTER_VERSION).slice(0, 12);
/** For this long `changes` gives the same differences again, since a caller may retry or narrow its call. */
const REPEAT_MILLISECONDS = 300_000;
/** A plain fetch waits no longer for a busy index. */
const INDEX_PATIENCE_MILLISECONDS = 1000;

/** Marks the page with the code that made it, so that a stored copy is compared only with its like. */
export function withMaker(loaded: LoadedPage): LoadedPage {
  return { ...loaded, page: withChanges(loaded.page, () => ({ madeBy: MADE_BY })) };
}

export class ChangeTracker {
  constructor(private readonly deps: TrackerDeps) {}

  /**
   * Gathers the earlier copies, which the load is about to replace. The function that it gives takes the loaded page,
   * records it, and says how the two relate.
   */
  async begin(
    url: URL,
    context: LoadContext,
    tracking: Tracking,
  ): Promise<(loaded: LoadedPage) => Promise<EarlierCopy>> {
    const { store } = this.deps;
    const history = await store.get(url.href, context.options);
    const [last, previous] = history.versions.map((copy) => (this.#mayUse(copy) ? copy : undefined));
    const isCurrent = last?.form.startsWith(MADE_BY);
    const response = isCurrent ? undefined : await this.#response(last?.url ?? url.href, context);
    const indexed = last ? undefined : this.#fromIndex(url, context, tracking);

    return async (loaded) => {
      const now = toCopy(loaded.page, { ...loaded.provenance, url: loaded.url });
      const others = [last && { copy: last }, response && (await this.#fromResponse(response, loaded, context))];
      const isAlike = (found?: Found): boolean => found?.copy.form === now.form || found?.copy.hash === now.hash;
      if (!others.some(isAlike)) others.push(await indexed);
      const found = others.find(isAlike);
      const save = (next: History): Promise<void> => store.put(url.href, context.options, next);
      if (!found) {
        await save({ versions: [now] });
        return { outcome: others.some(Boolean) ? 'incomparable' : 'none' };
      }

      const text = found.copy.isMasked ? maskedText(loaded) : undefined;
      const isSame = found.copy.hash === (text === undefined ? now.hash : contentHash(text));
      const pending = found.copy === last && previous?.form === now.form ? previous : undefined;
      const { shown } = history;
      const wasShown = shown && (!shown.section || shown.section === tracking.section) ? shown.at : undefined;
      const showing = tracking.compares ? { at: Date.now(), section: tracking.section } : undefined;
      const readAt = found.copy.fetchedAt;
      // A cache can give a text older than the one read last, which is no change.
      if (now.fetchedAt < readAt && readAt <= Date.now() && !tracking.compares) return { outcome: 'same', readAt };

      if (isSame) {
        const isListed = found.copy === last && last.fetchedAt === now.fetchedAt && !tracking.compares;
        const next = pending
          ? { versions: [now, pending], shown: wasShown ? shown : (showing ?? shown) }
          : { versions: [now] };
        if (!isListed) await save(next);
        const isDue = pending && tracking.compares && Date.now() - (wasShown ?? Date.now()) < REPEAT_MILLISECONDS;
        return isDue
          ? { ...(await this.#open({ copy: pending }, context)), shownAt: wasShown }
          : { outcome: 'same', readAt };
      }
      // A change that a fetch announced stays in the next comparison, even if the page has changed again.
      const from = tracking.compares && pending && !wasShown ? { copy: pending } : found;
      if (from.page) await store.putPage(from.copy, from.page);
      const next = { versions: [now, { replacedAt: Date.now(), ...from.copy }], shown: showing };
      await Promise.all([
        save(next),
        loaded.url !== withoutAnchor(url.href) && store.put(loaded.url, context.options, next),
      ]);
      if (tracking.compares) return this.#open(from, context);
      // A text that a rate limit cut short differs from the whole one, though the page may be the same.
      return found.copy.isPartial === now.isPartial ? { outcome: 'changed', readAt } : { outcome: 'incomparable' };
    };
  }

  async #open({ copy, page: known }: Found, { lease }: LoadContext): Promise<EarlierCopy> {
    const page = known ?? (await this.deps.store.page(copy, { lease }));
    const { fetchedAt: readAt, storable, scope, isMasked } = copy;
    return page ? { outcome: 'changed', readAt, copy: { page, storable, scope, isMasked } } : { outcome: 'evicted' };
  }

  /** Among many users, a text that the response cache does not hold is shown only for as long as its snapshot is. */
  #mayUse({ url, scope, storable, fetchedAt, replacedAt }: ReadCopy): boolean {
    const { access, hasManyUsers } = this.deps;
    const uncachedSince = storable ? (replacedAt ?? Date.now()) : fetchedAt;
    const isExpired = hasManyUsers && Date.now() - uncachedSince >= SNAPSHOT_SECONDS * 1000;
    return !isExpired && access.mayShow(url, scope);
  }

  async #response(url: string, { options, lease }: LoadContext): Promise<CachedResponse | undefined> {
    if (options.render || options.archived) return undefined;
    const variant = options.selector ? 'html' : 'markdown';
    const response = await this.deps.responses?.get({ url: withoutAnchor(url), variant }, { lease });
    return response?.status === 200 ? response : undefined;
  }

  /**
   * The cached response, converted by today's code. That is the earlier page only if the loaded one is a plain
   * conversion of its own response too, with no browser or site reader.
   */
  async #fromResponse(old: CachedResponse, loaded: LoadedPage, context: LoadContext): Promise<Found | undefined> {
    const { converter } = this.deps;
    const { provenance } = loaded;
    const current = old.url === loaded.url && !loaded.rendered && (await this.#response(old.url, context));
    if (!current) return undefined;
    const source = { ...provenance, url: old.url, storable: true, fetchedAt: old.checkedAt };
    if (current.bodyHash === old.bodyHash) return { copy: toCopy(loaded.page, source), page: loaded.page };
    if (loaded.page.scans || loaded.screenshot) return undefined;
    const [before, after] = await Promise.all(
      [old, current].map((response) => converter.convertResponse(response, context).catch(() => undefined)),
    );
    if (!before || before.shell || before.redirect || after?.text !== loaded.page.text) return undefined;
    const page = { ...before, madeBy: MADE_BY };
    return { copy: toCopy(page, source), page };
  }

  async #fromIndex(url: URL, { options, budget }: LoadContext, { compares }: Tracking): Promise<Found | undefined> {
    if (options.view !== 'main' || options.selector || options.render || options.archived) return undefined;
    const signal = compares ? budget.signal : AbortSignal.timeout(INDEX_PATIENCE_MILLISECONDS);
    const finding = this.deps.hooks.findPage(new URL(withoutAnchor(url.href)), 'changes');
    const kept = await untilAborted(finding, signal).catch(() => undefined);
    if (!kept) return undefined;
    const { page, fetchedAt, source, storable = true } = kept;
    const copy = toCopy(page, { url: page.url, fetchedAt, storable, scope: source?.scope ?? {} });
    return { copy: { ...copy, isMasked: true }, page };
  }
}

/** The page's text as the index would store it. */
export function maskedText({ page, provenance }: LoadedPage): string {
  return maskSecrets(page.text, [...secretsOf(page.url), ...secretsOf(provenance.requestedUrl)]);
}

function toCopy(page: Page, { url, fetchedAt, storable, scope }: Omit<ReadCopy, 'hash' | 'form'>): ReadCopy {
  const isFallback = page.notices.some(({ code }) => code === 'reader_failed');
  return {
    url,
    hash: contentHash(page.text),
    // A scan's text grows as OCR reads on, which is no change of the document.
    form: `${page.madeBy} ${page.format} ${isFallback}${page.scans?.unread.length ? ` ${digest(page.scans.unread)}` : ''}`,
    fetchedAt,
    storable,
    scope,
    ...(page.notices.some(({ code }) => code === 'items_missing') && { isPartial: true }),
  };
}
