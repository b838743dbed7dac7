import { createInterface } from 'node:readline';
import { WebError } from '../../core/errors.js';
import { pluralize } from '../../core/text.js';
import { SIGN_IN_MINUTES, signInByHand } from '../../fetch/browser/sign-in-window.js';
import { writeSavedLogin } from '../../fetch/logins/saved-logins.js';
import { createGuard } from '../../net/guard/policy.js';
import { parseUrl } from '../../net/guard/url.js';
import { type CommandContext, EXIT, note, print } from '../context.js';

export async function run({ settings, operands: [typed = ''], signal }: CommandContext): Promise<number> {
  const url = parseUrl(typed);
  const { proxy, userAgent, browserPath, stores } = settings;
  // With `terminal` on, readline would take Ctrl-C for itself.
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { origin, login, endedAt } = await signInByHand(url, {
    guard: createGuard(settings),
    proxy,
    userAgent,
    browserPath,
    signal,
    untilDone(): Promise<void> {
      note(
        `Sign in to ${url.origin} in the browser window. Then press Enter here, or close the window.`,
        `You have ${SIGN_IN_MINUTES} minutes. Ctrl-C keeps nothing.`,
      );
      return new Promise((resolve) => lines.once('line', () => resolve()));
    },
    onRefusal: ({ message }) => note(`${message} If the sign-in needs that host, press Ctrl-C and allow it first.`),
  }).finally(() => {
    lines.close();
    if (signal.aborted) note('Interrupted. Nothing was kept.');
  });

  const elsewhere =
    endedAt &&
    `The window ended at ${endedAt}. If the sign-in was not finished, run the command again; if your pages are there, run "webtrawl login ${endedAt}".`;
  if (login.cookies.length + login.localStorage.length === 0) {
    const step = elsewhere ?? 'Run the command again, and finish signing in before you press Enter.';
    throw new WebError('login', `Nothing was kept: ${origin} set no cookie and no local storage. ${step}`);
  }
  const path = await writeSavedLogin(stores.logins.dir, origin, login);
  const kept = `${pluralize(login.cookies.length, 'cookie')} and ${pluralize(login.localStorage.length, 'item')} of local storage`;
  await print(`Kept ${kept} for ${origin} in ${path}. "webtrawl logout ${origin}" forgets them.`);
  note(
    origin !== url.origin && `The site moved from ${url.origin} to ${origin}, so use URLs that start with that.`,
    elsewhere,
    settings.logins[origin]?.cookies &&
      `The logins setting names a cookies file for ${origin}, which is used in place of this login. Remove "cookies" from that entry.`,
  );
  return EXIT.success;
}
