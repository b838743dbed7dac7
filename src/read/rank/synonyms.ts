import { terms, tokenize } from './terms.js';

/**
 * English words for the same thing. In `a b > c d`, everyday words lead to those of technical writing, but not back.
 * A hyphen joins a phrase of two words. Only what a thesaurus would list belongs here: no product's own
 * names, and no step from a problem to its solution.
 */
const SYNONYMS = [
  // The same thing
  `folder directory dir, subfolder subdirectory, delete remove erase drop, create make, error exception failure,
  raise throw, argument parameter arg param, option flag switch, setting configuration config, maximum max limit,
  minimum min, fast quick speed performance, big large huge, small tiny, start begin launch,
  stop halt terminate kill, run execute invoke, show display print, change modify alter, disable deactivate,
  enable activate, allow permit, permission privilege, empty blank, save store write, get fetch retrieve obtain,
  find search locate, skip ignore omit exclude, keep retain preserve, need require, database db, temporary temp,
  size length, image picture photo, duplicate repeat, several multiple many, check verify validate,
  convert transform, string text, number integer numeric, old previous, login signin, logout signout,
  password passphrase, update upgrade, avoid prevent, choose select pick, recommend suggest advise, example sample,
  fix repair resolve, application app program, documentation docs manual, information info, repository repo,
  environment env, function method routine, row record, column field, regex regexp, dictionary dict mapping,
  boolean bool, integer int, character char, variable var, authentication auth, asynchronous async,
  synchronize sync, identifier id, initialize init, statistics stats, specification spec, administrator admin,
  certificate cert, ssl tls https, whole entire, parallel concurrent simultaneous,
  calculate compute, copy clone, cost price fee, buy purchase, shipping delivery, refund reimbursement,
  discount coupon voucher, car vehicle, doctor physician, medicine medication drug, child kid, job employment,
  salary wage pay, phone telephone, film movie`,
  // Amounts and speed
  `faster quicker speed-up > performance speed efficient optimize,
  slow slower sluggish laggy > performance speed optimize slow,
  bigger larger giant massive enormous > large size, biggest largest highest > maximum largest size,
  smaller shrink > reduce size compress, smallest lowest > minimum, how-big how-large > size maximum limit,
  how-many > count number maximum, how-long > duration time length, how-much > amount size price,
  how-often > frequency interval, too-long > timeout exceed limit,
  too-many too-much too-big too-large > limit maximum exceed, at-most cap > maximum limit, at-least > minimum,
  grow > increase size large, lots > many, twice > duplicate multiple,
  at-once same-time > concurrent simultaneous parallel multiple,
  consume > usage size, take-up > usage size space, left remaining > free available, spare > free unused`,
  // Time
  `newest latest > recent last, oldest earliest > first, day week month year today yesterday tomorrow > date,
  hour minute > time interval, expire give-up > timeout,
  nightly daily hourly weekly regularly > schedule periodic, later postpone > defer delay,
  pause wait > sleep suspend delay, right-now > current, right-away instantly > immediately,
  behind > lag delay, earlier before > previous preceding,
  next after > following, ahead upfront > advance, clock > time`,
  // Starting, stopping and failing
  `quit > exit terminate, kill abort > cancel terminate interrupt, stop > prevent cancel disable,
  shut-down > shutdown stop terminate, crash die > failure fatal abort, fail > error,
  hang freeze stuck unresponsive > block wait timeout deadlock, restart reboot > reload, refresh > reload update,
  carry-on keep-going > continue resume, try-again > retry, catch > handle trap exception, boot > startup,
  undo > revert rollback restore reset reverse, go-back > revert restore previous,
  get-back rescue salvage > recover restore, broken damaged garbled > corrupt invalid integrity,
  wrong bad > invalid incorrect error, bug > error debug, lost gone > missing,
  complain > error warning, turn-off switch-off > disable,
  turn-on switch-on > enable, set-up setup > install configure, clean-up tidy > cleanup remove,
  troubleshoot > debug diagnose problem, flaky > intermittent, workaround > alternative`,
  // Changing data
  `rid wipe clear purge throw-away > delete remove discard, add put > insert append, edit tweak > modify update,
  change > update set, swap > replace exchange, overwrite override > replace, substitute > replace,
  combine merge > concatenate join merge combine, break chop divide > split,
  cut shorten > truncate, trim > strip whitespace, piece chunk part portion > substring slice subset partial,
  turn > convert, flip backwards > reverse transpose, order arrange rank > sort, shuffle mix-up > random shuffle,
  total add-up > sum count, average > mean avg, middle > median center, duplicate repeated > unique distinct,
  same identical > equal duplicate, differ different changed > compare difference diff,
  almost similar alike > similarity fuzzy approximate, loop go-through walk > iterate traverse,
  inside > nested contain, contain > include, pull grab > extract fetch retrieve, look-up > lookup search,
  look-at see > view show inspect, find-out figure-out > determine, make-sure > ensure check verify,
  fill > populate, pad > fill align, move > rename relocate, bump > increment, increase > increment,
  decrease > decrement, group > aggregate, narrow > filter, only > restrict, fallback > default,
  reuse > recycle, everything > all entire,
  depend > dependency, link > reference`,
  // Kinds of data
  `letter > character, capital uppercase lowercase > case upper lower, ignore-case > insensitive, space > whitespace,
  decimal > precision float,
  money price > currency monetary, word > string text, sentence paragraph > text, nothing missing > null none empty,
  true false > boolean, item entry > element row record, list > sequence array, array > list,
  dict hashmap > key mapping, line > newline, comma > separator delimiter, separated > delimiter,
  quote > escape literal, special > escape, wildcard > pattern glob, regex regexp > regular expression pattern,
  kind > type, name > identifier,
  label > name tag, percent > percentage, location place > path position,
  where > location path, rule > constraint policy, query > statement, command > statement, script > program`,
  // Machines and networks
  `ram > memory, drive > disk filesystem, room storage > space disk size,
  core > cpu processor parallel, computer machine laptop box > host server client, website site > web http host,
  internet online > network http, link address > url, download > retrieve fetch, mail email,
  remote > network, screen console > terminal output display, shell > command,
  keyboard > input, ask > prompt, click > button mouse, forward send > redirect proxy transmit,
  talk > communicate connect, connected > session connection, background > asynchronous thread daemon,
  worker > process thread, job > task queue, zip > compress archive,
  unzip unpack > extract decompress, snapshot > backup, export > dump, import > load,
  remember > cache store persist, scratch > temporary, save > persist serialize, permanent > persistent,
  plugin addon > extension module, library package module, version > release, outdated obsolete > deprecated,
  separate > isolated, own > custom, automatically > auto, by-hand > manually, built-in > builtin standard,
  watch track > monitor trace log, tell alert > notify report, history > log, message > notification,
  hook > callback trigger, pretty readable > format indent, hide quiet silence mute > suppress,
  fake pretend > mock simulate, try > attempt`,
  // People and access
  `people person someone somebody everyone anyone visitor tenant > user client, account > user role,
  admin root > administrator superuser, login signin log-in sign-in > login authentication password,
  sign-up > register, log-out sign-out > logout, who > user author owner,
  rights access > permission privilege grant, let able > allow,
  forbid ban refuse block > deny reject restrict prevent, read-only > readonly,
  secret private sensitive > secure encrypt confidential, protect safe > secure, hacker attacker > security attack,
  scramble > encrypt hash, reveal leak > expose disclose,
  cheap expensive pay > price cost, free > license cost, money-back send-back > refund return, arrive > delivery,
  in-stock sold-out > availability, guarantee > warranty, opening-hours > open, reach > contact,
  unsubscribe > cancel subscription`,
];

let synonyms: Map<string, string[]> | undefined;

/** The terms that may stand for a term, or for two words in a row, as `tokenize` gives them. */
export function synonymsOf(...words: string[]): string[] {
  synonyms ??= parseSynonyms();
  return synonyms.get(words.join(' '))?.filter((other) => !words.includes(other)) ?? [];
}

function parseSynonyms(): Map<string, string[]> {
  const parsed = new Map<string, string[]>();
  for (const line of SYNONYMS.join(',').split(',')) {
    const [from = '', to = from] = line.split('>');
    for (const { words } of tokenize(from)) {
      const key = words.join(' ');
      parsed.set(key, [...new Set([...(parsed.get(key) ?? []), ...terms(to)])]);
    }
  }
  return parsed;
}
