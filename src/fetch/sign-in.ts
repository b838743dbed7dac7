// Whether a sign-in page stands in place of what was asked for, and the failure that says so.

import { unescape as percentDecode } from 'node:querystring';
import { WebError } from '../core/errors.js';
import { routeOf } from '../core/hosts.js';
import type { Page } from '../core/page.js';
import type { CachedResponse } from './cache/responses.js';
import type { Logins } from './logins/logins.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import type { LoaderSettings } from './types.js';

interface FailureDeps {
  settings: LoaderSettings;
  logins: Logins;
}

const SIGN_IN_NAME =
  /^(?:(?:wp|user|users|account|customer|member|admin|special|do|show)?(?:user)?(?:log[io]n|signin|signon)(?:form|page)?|sso|auth|authori[sz]e|authenticate|signup|register|anmeld(?:en|ung)|einloggen|(?:se)?connexion|seconnecter|iniciarsesi[oó]n|acces+o|accedi|entrar|ingresar|inloggen|logg?a?inn?|logowanie|zaloguj|prihlaseni|kirjaudu|giris|vhod|вход|ログイン|登录|로그인)$/;
/** A page that a site sends a visitor to, with the way back, is a sign-in page up to this length even if it has only buttons. */
const MAX_FORMLESS_TEXT = 600;
const PLAIN_HEADER = /^(?:accept(?:-.*)?|user-agent|referer|from|dnt)$/i;

function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function placeOf(url: URL): string {
  return percentDecode(url.pathname + routeOf(url.hash).slice(1).replace(/\?.*/, '')).replace(/\/+$/, '');
}

/** Whether the URL names a sign-in page: by a usual word, or by the label of the form's button, in any language. */
function namesSignIn(url: URL, label = ''): boolean {
  const place = placeOf(url).replace(/(?:\/index)?\.\w+$/, '');
  const actions = ['action', 'do', 'title', 'mode', 'page', 'view'].flatMap((name) => url.searchParams.get(name) ?? []);
  const names = [place.split('/').at(-1) || (url.hostname.split('.')[0] ?? ''), ...actions].map(letters);
  if (/\/sessions?\/new$|\/(?:login|signin)\/identifier$/.test(place)) return true;
  return names.some((name) => SIGN_IN_NAME.test(name) || (name !== '' && name === letters(label)));
}

/** Whether `landed` holds the way back to `asked`, as `?next=/wiki/` does. */
function leadsBack(landed: URL, asked: URL | undefined): boolean {
  const place = asked && placeOf(asked);
  return [...landed.searchParams.values()].some((value) => {
    const back = /^(?:https?:\/)?\//.test(value) && URL.parse(value, landed.href);
    return back && (place === undefined || placeOf(back) === place);
  });
}

function startsSingleSignOn({ searchParams }: URL): boolean {
  return searchParams.has('SAMLRequest') || (searchParams.has('client_id') && searchParams.has('redirect_uri'));
}

/** Whether a URL is that of a sign-in page, for when the page itself is not read. */
export function isSignInUrl(url: URL): boolean {
  return namesSignIn(url) || leadsBack(url, undefined) || startsSingleSignOn(url);
}

/** Whether a redirect puts a sign-in page in place of `asked`, judged by the URLs alone. */
export function leadsToSignIn(asked: URL, target: URL): boolean {
  return leadsBack(target, asked) || (isSignInUrl(target) && !isSignInUrl(asked));
}

/** `asked` is undefined if a crawl followed the redirect as a step of its own. */
export function isSignInWall({ url, signIn, format, text }: Page, asked: URL | undefined): boolean {
  if (!signIn && text.length > MAX_FORMLESS_TEXT) return false;
  const landed = URL.parse(url);
  if (!landed || format !== 'html') return false;
  const hasMoved = !asked || placeOf(asked) !== placeOf(landed) || (asked.host !== landed.host && landed.search !== '');
  const isSentBack = hasMoved && leadsBack(landed, asked);
  if (asked && !isSentBack && namesSignIn(asked, signIn?.label)) return false;
  const isSentOn = hasMoved && startsSingleSignOn(landed);
  const isNamed = hasMoved && namesSignIn(landed, signIn?.label);
  if (signIn) return signIn.isAlone || isSentBack || isSentOn || isNamed;
  return isSentOn || (isSentBack && isNamed);
}

/** Whether a redirect leaves a signed-in origin for a single sign-on provider, which has none of the user's cookies. */
export function leavesForSignOn(from: URL, target: URL): boolean {
  return (
    target.origin !== from.origin && (startsSingleSignOn(target) || (namesSignIn(target) && leadsBack(target, from)))
  );
}

/** The sign-in page that a response redirects to, if it does. */
function signInTarget(response: CachedResponse): URL | undefined {
  const target = isRedirect(response) && URL.parse(redirectLocation(response.headers), response.url);
  const from = new URL(response.url);
  return target && (leadsToSignIn(from, target) || leavesForSignOn(from, target)) ? target : undefined;
}

/** The failure for a response that turns down the login that it was asked with, by a 401 or a redirect to a sign-in page. */
export function refusedLogin(response: CachedResponse, deps: FailureDeps): WebError | undefined {
  if (!response.login) return undefined;
  const { origin } = new URL(response.url);
  if (response.status === 401) return loginFailure(`${origin} answered HTTP 401 Unauthorized.`, 401, [origin], deps);
  const target = signInTarget(response);
  return (
    target && loginFailure(`${origin} redirects to a sign-in page at ${target.origin}.`, undefined, [origin], deps)
  );
}

/** The origin that wants a login: neither a short link that led to it, nor the provider that it sends visitors to. */
export function originAskingToSignIn(responses: CachedResponse[]): string | undefined {
  const asking = responses.find(signInTarget);
  return asking && new URL(asking.url).origin;
}

/** `cause` says what came in place of the page. `origins` are those that were asked on the way, and the first is where to sign in. */
export function loginFailure(
  cause: string,
  status: number | undefined,
  origins: string[],
  { settings, logins }: FailureDeps,
): WebError {
  const login = origins.map((origin) => logins.find(origin)).find(Boolean);
  const sent = origins.flatMap((origin) => Object.keys(settings.headers[origin] ?? {}));
  let nextStep = logins.adviceFor(origins[0] ?? 'URL');
  if (login) nextStep = `The login seems to have expired. ${login.renewal}`;
  else if (sent.some((name) => !PLAIN_HEADER.test(name))) {
    nextStep =
      'The credentials that were sent seem to have expired: the operator can renew them in the headers setting.';
  }
  return new WebError('login', `${cause} ${nextStep}`, { status });
}
