// The calls that read a site. Their target is its URL, or a package, which stands for its docs.

import type { Print } from '../core/budget.js';
import { toWarnings, type Warnings } from '../core/notice.js';
import type { Control } from './crawl/crawl.js';
import { mapSite } from './crawl/map.js';
import { crawlPages } from './crawl/pages.js';
import { saveCrawl } from './crawl/save.js';
import { crawlSummary } from './crawl/summary.js';
import { grep } from './grep/grep.js';
import { type SiteRequest, toDocsRequest } from './packages.js';
import { addSite } from './recall/add-site.js';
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

export const grepTarget = takingPackages(grep, { isGrep: true });
export const surveyTarget = takingPackages(crawlSummary);
export const mapTarget = takingPackages(mapSite);
export const saveTarget = takingPackages(saveCrawl);
export const addTarget = takingPackages((runtime, request: Parameters<typeof addSite>[1], control) =>
  addSite(runtime, request, control),
);

/** Each page carries the notices, since a caller may keep any one of them alone. */
export const crawlTarget: typeof crawlPages = async function* (runtime, asked, control) {
  const { request, notices, control: rest } = await toDocsRequest(runtime, asked, control);
  const pages = crawlPages(runtime, request, rest);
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
