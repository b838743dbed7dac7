import { onTestFinished } from 'vitest';
import { removeSavedLogin, writeSavedLogin } from '../../../build/fetch/logins/saved-logins.js';
import { resolveSettings } from '../../../dist/internals.js';
import { html, page, redirect, site, tempFile } from '../../support/web.js';

export const [ALICE, BOB, RENEWED] = ['a1ice9f3k2m7q8w4', 'b0b5t6y7u8i9o2p3', 'r3newed4z5x6c7v8'];
export const FORM =
  '<!doctype html><title>Sign in</title><form method="post"><input name="user"><input type="password" name="password"><button>Sign in</button></form>';

export const line = (name, value, { domain = '127.0.0.1', path = '/', secure = false, expires = 0 } = {}) =>
  `${[domain, domain.startsWith('.'), path, secure, expires, name, value].join('\t')}\n`;

export const loginsFor = (origin, content = line('sid', ALICE)) => ({
  [origin]: { cookies: tempFile('cookies.txt', content) },
});

export const sidOf = ({ headers }) => /(?:^|; )sid=(\w+)/.exec(headers.cookie ?? '')?.[1];
export const cookiesAt = ({ requests }) => requests.flatMap(({ headers }) => headers.cookie ?? []);

/** A wiki whose pages greet the user whose session they are asked with, repeat it, and send others to a form. */
export async function wiki(routes = {}) {
  const users = { [ALICE]: 'Alice', [BOB]: 'Bob', [RENEWED]: 'Alice' };
  const guarded =
    (title, links = []) =>
    (request, response) => {
      const user = users[sidOf(request)];
      const body = `<p>The rota of ${user} changes on Monday. Session ${sidOf(request)}.</p>`;
      (user ? html(page(title, body, links)) : redirect(`/login?next=${request.url}`))(request, response);
    };
  const pages = { '/': guarded('Home', ['/rota', '/logout']), '/rota': guarded('Rota'), '/login': FORM };
  return Object.assign(await site({ ...pages, ...routes }), { users });
}

/** Saves a login as `webtrawl login` does, and gives the function that removes it. */
export async function saveLogin(origin, sid, localStorage = []) {
  const { dir } = resolveSettings().stores.logins;
  const flags = { expires: -1, httpOnly: true, secure: false, sameSite: 'None' };
  const cookies = [{ name: 'sid', value: sid, domain: new URL(origin).hostname, path: '/', ...flags }];
  await writeSavedLogin(dir, origin, { cookies, localStorage });
  const remove = () => removeSavedLogin(dir, origin);
  onTestFinished(remove);
  return remove;
}
