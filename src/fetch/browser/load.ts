import type { Page, Request } from 'playwright-core';
import { sleep } from '../../core/abort.js';
import { WebError } from '../../core/errors.js';
import { routeOf, withoutFragment } from '../../core/hosts.js';
import type { Notice } from '../../core/notice.js';
import { byteSize, pluralize } from '../../core/text.js';
import type { BrowserProxy } from '../../net/browser-proxy.js';
import type { Guard } from '../../net/guard/policy.js';
import { challengeFailure, challengeInHeaders, statusFailure } from '../../net/status.js';
import type { BrowserLogin } from '../logins/browser-login.js';
import { type Acted, type ActionHelp, PageActor } from './actions.js';
import { RESTORE_KEPT } from './kept-text-script.js';
import { PROBE, type Probe, serialise } from './page-scripts.js';
import { prepareScreenshot, type Screenshot } from './screenshot.js';
import type { RenderSteps } from './steps.js';
import { TEXT_REQUESTS } from './tab.js';
import type { RenderingSources, Traffic } from './traffic.js';

export interface Rendering {
  url: string;
  html: string;
  warnings: string[];
  /** What scrolling and clicks came to. Undefined in an old cache entry. */
  notices?: Notice[];
  sources: RenderingSources;
  screenshot?: Screenshot;
}

interface Loading {
  guard: Guard;
  proxy: BrowserProxy;
  traffic: Traffic;
  login: BrowserLogin;
  maxBytes: number;
  steps: RenderSteps;
  help: ActionHelp;
  /** When to take a page that is still changing, on the `performance` clock. */
  deadline: number;
  signal: AbortSignal;
  /** Ends the loading with this failure. */
  fail(reason: WebError): void;
}

/** The least share of the time left that goes to actions. */
const ACTIONS_SHARE = 0.6;

/** Takes a tab to `url`, and gives its HTML once the text has settled. */
export async function load(page: Page, url: URL, loading: Loading): Promise<Rendering> {
  const { guard, proxy, traffic, maxBytes, steps, deadline, signal, fail } = loading;
  const { actions } = steps;
  let target = url;
  const failed = { data: 0, scripts: 0 };
  traffic.watch(page);
  page.on('request', (request) => {
    if (movesTab(request, page)) target = new URL(request.url());
  });
  page.on('response', (response) => {
    const [request, status, headers] = [response.request(), response.status(), response.headers()];
    if (status >= 400 && ['fetch', 'xhr'].includes(request.resourceType())) failed.data++;
    // Another site's script is mostly an advertisement or a counter, which brings no text.
    const isOwnScript = request.resourceType() === 'script' && URL.parse(request.url())?.origin === target.origin;
    if (status >= 400 && isOwnScript) failed.scripts++;
    if (!movesTab(request, page)) return;
    // At once, before a challenge's script can try to pass it.
    const vendor = challengeInHeaders(headers);
    if (vendor) fail(challengeFailure(target, vendor, status));
    else if (
      status >= 400 &&
      !(status === 404 && steps.acceptsNotFound && withoutFragment(target.href) === withoutFragment(url.href))
    )
      fail(statusFailure(target, status, headers));
  });
  const refusal = (): WebError | undefined => {
    guard.checkUrl(target);
    return proxy.failures.get(target.host);
  };

  const settled = watchText(page);
  const actor = new PageActor(page, loading.help);
  const takeScreenshot = loading.steps.screenshot && (await prepareScreenshot(page, loading.steps.screenshot));
  await page.goto(url.href, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => {
    throw refusal() ?? error;
  });
  // A page that never settles must leave time for what the caller asked.
  const settleDocument = (): Promise<boolean> =>
    settled(actions ? deadline - (deadline - performance.now()) * ACTIONS_SHARE : deadline, signal);
  const isSettled = await settleDocument();
  const warnings = isSettled || actions ? [] : ['The page was still changing when time ran out.'];
  // A failed navigation leaves the browser's own error page, which is not the site's words.
  const refuseErrorPage = (): void => {
    if (!/^https?:/.test(page.url())) throw refusal() ?? new Error('it left for a page that failed');
  };
  refuseErrorPage();
  const acted = await actor.run({ actions, deadline, signal, settleDocument }).catch((error: unknown): Acted => {
    refuseErrorPage();
    if (actions) throw error;
    warnings.push('The page could not be scrolled through, so text that waits to come into view may be missing.');
    return { url: page.url(), notices: [] };
  });
  refuseErrorPage();

  if (takeScreenshot) await loading.login.maskShownText(page);
  // Before `serialise`, which changes the page.
  const screenshot = await takeScreenshot?.(deadline, signal);
  const html = String(await page.evaluate(`${RESTORE_KEPT}, ${serialise(maxBytes + 1)}`));
  if (html.length > maxBytes) {
    throw new WebError('too_large', `The rendered page is larger than ${byteSize(maxBytes)}. Use another source.`);
  }
  const barred = [...proxy.failures.values()].filter(({ code }) => code === 'blocked').length;
  if (barred > 0) {
    warnings.push(`The guard barred the page's requests to ${pluralize(barred, 'host')}, so parts may be missing.`);
  }
  for (const [kind, count] of Object.entries(failed)) {
    if (count > 0)
      warnings.push(`${pluralize(count, 'request')} for the page's ${kind} failed, so parts may be missing.`);
  }
  return {
    url: acted.url.replace(/#.*/, routeOf),
    html,
    warnings,
    notices: acted.notices,
    screenshot,
    sources: await traffic.sources(),
  };
}

function movesTab(request: Request, page: Page): boolean {
  try {
    return request.isNavigationRequest() && request.frame() === page.mainFrame();
  } catch {
    // Playwright throws for a request whose frame does not exist yet.
    return false;
  }
}

const POLL_MILLISECONDS = 20;
/** Less prose than this is more likely a placeholder than the content. */
const THIN_PROSE = 200;

/** How long the text must stay the same, by what could still change it. */
function quietPeriod({ prose, pending, loading }: Probe, requests: number): number {
  const isThin = prose < THIN_PROSE;
  if (loading || requests > 0) return isThin ? 20_000 : 4000;
  if (pending > 0) return isThin ? 6000 : 1500;
  return isThin ? 400 : 35;
}

/** Call before navigating. The result waits until the text settles, and gives false if `deadline` came first. */
function watchText(page: Page): (deadline: number, signal: AbortSignal) => Promise<boolean> {
  const requests = new Set<Request>();
  page.on('request', (request) => TEXT_REQUESTS.has(request.resourceType()) && requests.add(request));
  page.on('requestfinished', (request) => requests.delete(request));
  page.on('requestfailed', (request) => requests.delete(request));

  return async (deadline, signal) => {
    let [length, changedAt, busyAt] = [-1, 0, 0];
    while (performance.now() < deadline) {
      const asked = performance.now();
      // A navigation fails the probe, and counts as a change.
      const probe = await page.evaluate<Probe>(PROBE).catch(() => undefined);
      const now = performance.now();
      if (!probe || probe.length !== length) changedAt = now;
      length = probe?.length ?? -1;
      const isBusy = !probe || probe.loading || probe.pending > 0 || requests.size > 0;
      if (isBusy) busyAt = now;
      // Data that has just arrived needs a moment to become text.
      const quietSince = isBusy ? changedAt : Math.max(changedAt, busyAt);
      if (probe && now - quietSince >= quietPeriod(probe, requests.size)) return true;
      await sleep(Math.max(POLL_MILLISECONDS, Math.min(now - asked, 200) / 2), signal);
    }
    return false;
  };
}
