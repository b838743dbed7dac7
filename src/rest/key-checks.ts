// The requests with which apps test a key before they save it. The service has checked the token by the time these run.
import { RestError } from './failure.js';
import type { RestRoute } from './route.js';

/** The site that Dify asks to have crawled. Dify reads only the reply's status. */
const DIFY_TEST_SITE = /^https?:\/\/(www\.)?example\.com\/?$/;
/** A client may stop work at 0 credits, and JSON has no infinity. */
const UNMETERED_CREDITS = 1_000_000_000;

export const KEY_CHECK_ROUTES: RestRoute[] = [
  {
    method: 'POST',
    path: '/v1/crawl',
    async run({ body: { url } }) {
      if (typeof url === 'string' && DIFY_TEST_SITE.test(url))
        return { success: true, warning: 'The key is accepted. No crawl was started: /v2/crawl starts one.' };
      throw new RestError(400, '/v1/crawl only answers the key check of Dify. Use /v2/crawl.');
    },
  },
  {
    method: 'GET',
    path: '/v2/team/credit-usage',
    run: async () => ({
      success: true,
      data: { remainingCredits: UNMETERED_CREDITS, planCredits: UNMETERED_CREDITS },
      warning: 'This service counts no credits, so these numbers never change.',
    }),
  },
];
