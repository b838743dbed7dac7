// `changes`: the differences between a page and its earlier copy, or between two pages. They are made into a page of
// their own, so that they are cut, fitted and continued like any other.

import { fromFailure, WebError } from '../../core/errors.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { toPageText } from '../../core/page-text.js';
import { formatAge } from '../../core/text.js';
import { maskedText } from '../../fetch/change-tracker.js';
import type { AccessScope, EarlierCopy, LoadedPage, LoadOptions } from '../../fetch/types.js';
import { compareTask } from '../../read/worker-tasks.js';
import { parsePageUrl } from '../packages.js';
import type { Runtime } from '../runtime.js';
import type { FetchRequest } from './options.js';
import { PARTIAL_TEXT_NOTICES } from './partial-text.js';

const COMPARE_SECONDS = 10;
const NEXT_TIME = 'Read the page without `changes`; the next `changes` compares with this copy.';
const NO_COPY = {
  none: `There is no earlier copy of this page to compare with. ${NEXT_TIME}`,
  evicted: `The page has changed, but the cache no longer has the earlier copy. ${NEXT_TIME}`,
  incomparable: `The earlier copy was made by another version of webtrawl or from another format of the page, so it cannot be compared. ${NEXT_TIME}`,
};
const COMPARED_AGAIN = notice(
  'snapshot_gone',
  'The differences were not kept, so they were found again. Offsets may have moved.',
);
const OTHER_FORMATS = notice(
  'formats_differ',
  'The two pages come in different formats, so some differences may be of markup alone.',
);

/** The differences as a page. `typed` has one URL, or two to compare, which are loaded under `options`. */
export async function openChanges(
  runtime: Runtime,
  typed: string[],
  request: FetchRequest,
  options: LoadOptions,
): Promise<LoadedPage> {
  const refused = (['query', 'outline', 'links'] as const).find((name) => request[name]);
  if (refused)
    throw new WebError(
      'invalid_input',
      `\`changes\` cannot be combined with \`${refused}\`. Leave one out; \`section\` narrows the differences.`,
    );
  const { startIndex, diffFormat, maxAge } = request;
  const section = request.section?.trim();
  const urls = typed.map((url) => parsePageUrl(runtime, url));
  const [url, base] = urls.toReversed() as [URL, URL?];
  // No CSS selector looks like this, so the snapshots of differences are apart from those of pages.
  const selector = JSON.stringify(['changes', base?.href, section, diffFormat, options.selector]);
  const ownOptions = {
    view: options.view,
    render: options.render,
    archived: options.archived,
    actions: options.actions,
    selector,
  };
  const kept = startIndex && (await runtime.loader.restore(url, ownOptions, startIndex));
  if (kept) return { ...kept, fragment: '' };

  const load = async (each: URL, more?: Partial<LoadOptions>): Promise<LoadedPage> => {
    const result = await runtime.loader.load(each, { ...options, startIndex: undefined, followUp: false, ...more });
    if (result.page.unmatched) throw fromFailure(result.page.unmatched);
    return result;
  };
  const [first, loaded] = await Promise.all([
    base && load(base),
    load(url, base ? {} : { maxAge: maxAge ?? 0, tracking: { compares: true, section } }),
  ]);
  if (loaded.page.image || first?.page.image)
    throw new WebError('unsupported', '`changes` compares text, and this is an image. Fetch it without `changes`.');
  const earlier: EarlierCopy['copy'] = first ? { ...first.provenance, page: first.page } : loaded.earlier?.copy;
  const after = { ...toPageText(loaded.page), ...(earlier?.isMasked && { text: maskedText(loaded) }) };
  const how = { section, isUnified: diffFormat === 'unified', isTwoPages: Boolean(first), seconds: COMPARE_SECONDS };
  const text = earlier
    ? await runtime.pool.run(compareTask, [toPageText(earlier.page), after, how], { signal: options.signal })
    : '';

  const notices = [
    first ? twoPagesNotice(text, section) : earlierNotice(loaded.earlier, text, section),
    ...(first && first.page.format !== loaded.page.format ? [OTHER_FORMATS] : []),
    ...[...(first?.page.notices ?? []), ...loaded.page.notices].filter(({ code }) =>
      PARTIAL_TEXT_NOTICES.includes(code),
    ),
  ];
  const { url: pageUrl, title, format } = loaded.page;
  const bare = { metadata: {}, anchors: [], definitions: [], links: [], omittedLength: 0 };
  const page: Page = { url: pageUrl, title, format, text, isMarkdown: false, notices, ...bare };
  const provenance = {
    ...loaded.provenance,
    options: ownOptions,
    // An entry on disk is purged by one URL, so it must not hold another's text.
    storable: !first && loaded.provenance.storable && Boolean(earlier?.storable),
    scope: earlier ? withSource(loaded.provenance.scope, earlier.page.url, earlier.scope) : loaded.provenance.scope,
  };
  return {
    ...loaded,
    page,
    provenance,
    fragment: '',
    earlier: undefined,
    offsetNotice: startIndex ? COMPARED_AGAIN : undefined,
  };
}

function withSource(scope: AccessScope, url: string, { via = [], ...permissions }: AccessScope): AccessScope {
  return { ...scope, via: [...(scope.via ?? []), { ...permissions, origin: new URL(url).origin }, ...via] };
}

function twoPagesNotice(text: string, section: string | undefined): Notice {
  const where = section ? ' in this section' : '';
  return text
    ? notice('changes', `Differences${where} from the first URL (-) to the second (+).`)
    : notice('no_changes', `The two pages do not differ${where}.`);
}

function earlierNotice(earlier: EarlierCopy | undefined, text: string, section: string | undefined): Notice {
  const { outcome = 'none', readAt = 0, shownAt } = earlier ?? {};
  if (outcome !== 'same' && outcome !== 'changed') return notice('no_earlier_copy', NO_COPY[outcome]);
  const age = secondsSince(readAt);
  const since = `${section ? 'in this section ' : ''}since the copy read ${formatAge(age)} ago`;
  if (!text) return notice('no_changes', `No change ${since}.`, { age });
  const again = shownAt
    ? ` They were first given ${formatAge(secondsSince(shownAt))} ago, and nothing has changed since.`
    : '';
  return notice('changes', `Changes ${since}.${again}`, { age });
}

/** The line with which a plain fetch says that the page has changed. */
export function changedNotices(earlier: EarlierCopy | undefined): Notice[] {
  if (earlier?.outcome !== 'changed') return [];
  const age = secondsSince(earlier.readAt ?? 0);
  const text = `The page has changed since the copy read ${formatAge(age)} ago. \`changes: true\` gives only the differences.`;
  return [notice('changed_since_read', text, { age })];
}

function secondsSince(time: number): number {
  return Math.max(0, Math.round((Date.now() - time) / 1000));
}
