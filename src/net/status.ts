import { STATUS_CODES } from 'node:http';
import { type Failure, WebError } from '../core/errors.js';

const NEXT_STEPS: Record<number, string> = {
  401: 'It needs a login: use another source, or the operator can run "webtrawl login URL" or send credentials with the headers setting.',
  403: 'The site refuses this client, and retrying will not help: use another source.',
  404: 'Check the URL, or look for the page from a parent folder.',
  410: 'The page was removed: look for it elsewhere.',
  426: 'It takes only another protocol: try https://, or use another source.',
  451: 'It is withheld for legal reasons: use another source.',
};

const WIKIMEDIA =
  /(^|\/\/)([\w-]+\.)*(wiki(pedia|media|data|books|news|quote|source|versity|voyage|functions)|wiktionary|mediawiki)\.org(?![\w.-])/;
const ASKS_FOR_CONTACT =
  /(user[- ]?agent|\bua|robot)[- _]policy|(set|provide|declare|include|add|send|identify|descriptive|missing)\b[^.]{0,60}user[- ]?agent|user[- ]?agent[^.]{0,80}(contact|e-?mail|required)|contact (info|details|address|e-?mail)|undeclared automated/i;
const CONTACT_ADVICE =
  'The site wants clients to say who runs them: the operator can put an email address or a URL in the `contact` setting.';

/** `Retry-After` in seconds, whether sent as a number or a date. */
export function parseRetryAfter(headers: Record<string, string>): number | undefined {
  const value = headers['retry-after']?.trim() ?? '';
  const seconds = /^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

/** `source` is a label that is safe to print, or a URL that a site may have chosen, of which only the origin is printed. */
export function statusFailure(
  source: string | URL,
  status: number,
  headers: Record<string, string>,
  quote?: string,
): WebError {
  const retryAfter = parseRetryAfter(headers);
  const retryable = status === 408 || status === 429 || (status >= 500 && status < 600 && status !== 501);
  const when = retryAfter === undefined ? 'later' : `in ${retryAfter} s`;
  const fallback =
    status < 400 ? 'It names no usable place to go: use another URL.' : 'Check the URL, or use another source.';
  const usual = retryable ? `This may pass: try again ${when}.` : (NEXT_STEPS[status] ?? fallback);
  const wantsContact =
    [403, 429].includes(status) && (WIKIMEDIA.test(String(source)) || ASKS_FOR_CONTACT.test(quote ?? ''));
  const nextStep = wantsContact ? `${CONTACT_ADVICE} ${retryable ? usual : 'Otherwise use another source.'}` : usual;
  return new WebError(
    status === 429 ? 'rate_limited' : 'http_status',
    `HTTP ${status} ${STATUS_CODES[status] ?? 'error'} from ${typeof source === 'string' ? source : source.origin}. ${nextStep}`,
    { status, retryable, retryAfter, quote: quote || undefined },
  );
}

/** Whether the site withholds the page from this client. A bot challenge or a rate limit has another code. */
export function isRefusal({ code, status = 0 }: Failure): boolean {
  return (code === 'http_status' || code === 'login') && [401, 403, 451].includes(status);
}

/** The vendor of the bot challenge that a response's headers announce. */
export function challengeInHeaders(headers: Record<string, string>): string | undefined {
  if (headers['cf-mitigated'] === 'challenge') return 'Cloudflare';
  return headers['x-amzn-waf-action'] ? 'AWS WAF' : undefined;
}

export function challengeFailure(url: URL, kind: string, status?: number): WebError {
  return new WebError(
    'challenge',
    `${url.host} answered with a bot challenge (${kind}) instead of the page. Retrying or rendering will not pass it: use another source.`,
    { status },
  );
}
