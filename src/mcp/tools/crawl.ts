import { CRAWL_OPTIONS, DEFAULT_PAGES, mostPages } from '../../api/crawl/options.js';
import type { SiteMap, Survey } from '../../api/crawl/types.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { formatSiteMap } from '../../present/map.js';
import { formatSurvey } from '../../present/survey.js';
import { type Call, defineTool, fitted, longCall } from './tool.js';

export const WEB_CRAWL_OPTIONS = {
  ...CRAWL_OPTIONS,
  urlsOnly: { type: 'boolean', description: "List the site's URLs, reading few pages" },
} as const;

export const webCrawl = defineTool({
  name: 'web_crawl',
  title: 'Explore a site',
  description:
    'Follow links from a URL. With query, it finds where a site or manual explains something. It matches words, so always give 3 wordings, in the terms that the site would use: "kill slow query | cancel statement | statement timeout". Without, it maps the pages (URL, title, size, one line).',
  options: WEB_CRAWL_OPTIONS,
  run,
});

async function run(
  { url, urlsOnly, ...options }: ParsedOptions<typeof WEB_CRAWL_OPTIONS>,
  call: Call,
): Promise<string> {
  if (urlsOnly) {
    const print = (map: SiteMap): string => formatSiteMap(map, call.maxLength);
    const map = await call.web.map(url, {
      ...options,
      ...fitted(call, print),
      ...longCall(call, options.maxPages ?? DEFAULT_PAGES),
    });
    if (!options.cursor) for (const failure of map.report.failures) call.context.onFailure?.(failure);
    return print(map);
  }
  const format = (survey: Survey): string => formatSurvey(survey, call.maxLength, Boolean(options.cursor));
  const survey = await call.web.survey(url, {
    ...options,
    ...fitted(call, format),
    ...longCall(call, mostPages(options)),
  });
  for (const failure of survey.report.failures) call.context.onFailure?.(failure);
  return format(survey);
}
