// The calls that read a site, each of which also takes a package in its place.

import type { Print } from '../core/budget.js';
import { toWarnings, type Warnings } from '../core/notice.js';
import type { Control } from './crawl/crawl.js';
import { mapSite as mapUrl } from './crawl/map.js';
import { crawlPages as crawlUrlPages } from './crawl/pages.js';
import { saveCrawl as saveUrl } from './crawl/save.js';
import { crawlSummary as summarizeUrl } from './crawl/summary.js';
import { grep as grepUrl } from './grep/grep.js';
import { type SiteRequest, toDocsRequest } from './packages.js';
import { addSite as addUrl } from './recall/add-site.js';
import type { Runtime } from './runtime.js';

type SiteCall<Request, Result> = (
  runtime: Runtime,
  request: Request,
  control: Control,
  print?: Print<Result>,
) => Promise<Result>;

/** The notices about a package's docs lead the result, and count when it is fitted to its limits. */
function takingPackages<Request extends SiteRequest, Result extends Partial<Warnings>>(
  call: SiteCall<Request, Result>,
  options?: { isGrep: boolean },
): SiteCall<Request, Result> {
  return async (runtime, asked, control, print) => {
    const { request, notices, control: rest } = await toDocsRequest(runtime, asked, control, options);
    if (notices.length === 0) return call(runtime, request, rest, print);
    const noted = (result: Result): Result => ({ ...result, ...toWarnings([...notices, ...(result.notices ?? [])]) });
    return noted(await call(runtime, request, rest, print && ((result) => print(noted(result)))));
  };
}

export const grep = takingPackages(grepUrl, { isGrep: true });
export const crawlSummary = takingPackages(summarizeUrl);
export const mapSite = takingPackages(mapUrl);
export const saveCrawl = takingPackages(saveUrl);
export const addSite = takingPackages((runtime, request: Parameters<typeof addUrl>[1], control) =>
  addUrl(runtime, request, control),
);

/** Each page carries the notices, since a caller may keep any one of them alone. */
export const crawlPages: typeof crawlUrlPages = async function* (runtime, asked, control) {
  const { request, notices, control: rest } = await toDocsRequest(runtime, asked, control);
  const pages = crawlUrlPages(runtime, request, rest);
  try {
    for (;;) {
      const { done, value } = await pages.next();
      if (done) return value;
      yield notices.length > 0 ? { ...value, ...toWarnings([...notices, ...value.notices]) } : value;
    }
  } finally {
    await pages.return(undefined as never);
  }
};
