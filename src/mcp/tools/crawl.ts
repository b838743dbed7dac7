import { CRAWL_OPTIONS } from '../../api/crawl/options.js';
import type { Survey } from '../../api/crawl/types.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { formatSurvey } from '../../present/survey.js';
import { type Call, defineTool, fitted, longCall } from './tool.js';

export const webCrawl = defineTool({
  name: 'web_crawl',
  title: 'Explore a site',
  description:
    'Follow links from a URL. With query, it finds where a site or manual explains something. It matches words, so always give 3 wordings, in the terms that the site would use: "kill slow query | cancel statement | statement timeout". Without, it maps the pages (URL, title, size, one line).',
  options: CRAWL_OPTIONS,
  run,
});

async function run({ url, ...options }: ParsedOptions<typeof CRAWL_OPTIONS>, call: Call): Promise<string> {
  const format = (survey: Survey): string => formatSurvey(survey, call.maxLength, Boolean(options.cursor));
  const survey = await call.web.survey(url, {
    ...options,
    ...fitted(call, format),
    ...longCall(call, options.maxPages),
  });
  for (const failure of survey.report.failures) call.context.onFailure?.(failure);
  return format(survey);
}
