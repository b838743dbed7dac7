import { removeSignedInPages } from '../../api/recall/manage.js';
import { Runtime } from '../../api/runtime.js';
import { WebError } from '../../core/errors.js';
import { pluralize } from '../../core/text.js';
import { isFormOf } from '../../fetch/browser/sign-in-window.js';
import { listSavedLogins, removeSavedLogin } from '../../fetch/logins/saved-logins.js';
import { parseUrl } from '../../net/guard/url.js';
import { type CommandContext, EXIT, note, print } from '../context.js';

export async function run({ settings, operands: [typed = ''] }: CommandContext): Promise<number> {
  const url = parseUrl(typed);
  if (!/^https?:$/.test(url.protocol)) {
    throw new WebError('invalid_input', 'Logins are kept for http and https sites. Give one such as wiki.example.com.');
  }
  const { dir } = settings.stores.logins;
  const saved = (await listSavedLogins(dir)).logins.map(({ origin }) => origin);
  // `login` keeps a login under the form of the origin that the site moved to, so the same URL must undo that.
  const forms = [...saved, ...Object.keys(settings.logins)].filter(
    (origin) => isFormOf(url.origin, origin) || isFormOf(origin, url.origin),
  );
  const runtime = new Runtime({ ...settings, redisUrl: undefined });
  let hasFound = false;
  try {
    for (const origin of new Set([url.origin, ...forms])) {
      // The login goes first, so that a running server reads no more pages with it.
      const wasSaved = await removeSavedLogin(dir, origin);
      const removed = await removeSignedInPages(runtime, origin);
      const pages = `${pluralize(removed, 'page')} that ${removed === 1 ? 'was' : 'were'} read with it`;
      if (wasSaved) await print(`Forgot the login for ${origin}, and ${pages}.`);
      else if (removed > 0) await print(`Removed ${pluralize(removed, 'signed-in page')} of ${origin}.`);
      const file = settings.logins[origin]?.cookies;
      if (file) {
        note(
          `${origin} is still signed in, by the cookies in ${file}. Remove its entry from the logins setting, and delete that file.`,
        );
      }
      hasFound ||= wasSaved || removed > 0 || file !== undefined;
    }
  } finally {
    await runtime.close();
  }
  if (hasFound) return EXIT.success;
  note(`No login is saved for ${url.origin}.${saved.length > 0 ? ` Give one of these: ${saved.join(', ')}.` : ''}`);
  return EXIT.nothingFound;
}
