// Generators of API references nest their headings in any way. This works out the nesting that they mean.
import { lastAtOrBefore, type PageText, type Span, startOf } from '../core/page-text.js';

/** A heading's line, and its place in the page's structure. */
export interface Heading extends Span {
  name: string;
  /** Fractional where a heading is nested below others of its own written level. */
  level: number;
  /** No text lies between it and the next heading. */
  isBare: boolean;
  /** All its words are code. */
  isCode: boolean;
  /** It names an API entry. */
  isEntry?: boolean;
  /** The next heading is another signature of the same entry. */
  sharesBody?: boolean;
}

const CALL = /([\p{L}_$][\p{L}\p{N}_$.:!?]{0,100})(?:<[^()]{0,200}>)?\((?!e?s\)(?: |$))/u;
const IDENTIFIER = /^(?!v\d)(?:--?[a-z][\w-]*|[A-Za-z_$][\w$]*(?:(?:_|\.|::)[A-Za-z][\w$]*){1,8}|[a-z]+[A-Z]\w*)$/;
const BULLET = /^[^\p{L}\p{N}\s] /u;
const MAX_NAME = 300;
/** The longest line, link addresses included, that may stand above a signature as part of its entry. */
const MAX_LINE_ABOVE = 300;

/** The name before a signature's parameters: `retain` in `pub fn retain<F>(&mut self, f: F)`. */
export function calledName(signature: string): string | undefined {
  return CALL.exec(signature.slice(0, MAX_NAME))?.[1];
}

/** The headings as a reference means them. A page with fewer than two entries is left as it is. */
export function arrangeEntries(page: PageText, headings: Heading[]): Heading[] {
  const named = headings.filter(
    ({ name, isCode }) => isCode || calledName(name) || IDENTIFIER.test(name.slice(0, MAX_NAME)),
  );
  if (named.length < 2) return headings;
  // Where each signature opens with one symbol, that symbol marks the entries with plain names too.
  const bulletOf = ({ name, level }: Heading): string => (BULLET.exec(name)?.[0] ?? '') + level;
  const bullets = new Set(named.filter(({ name }) => BULLET.test(name)).map(bulletOf));
  for (const heading of [...named, ...headings.filter((each) => bullets.has(bulletOf(each)))]) heading.isEntry = true;
  markSharedBodies(page, headings);
  const arranged = foldLabels(headings);
  nestUnderGroups(arranged);
  claimLinesAbove(page, arranged);
  return arranged;
}

/**
 * Signatures in a row share the text below them if they have one name, or if the page makes them one definition's terms.
 * Other bare signatures are entries with no description, and must not get their neighbour's.
 */
function markSharedBodies({ definitions }: PageText, headings: Heading[]): void {
  for (const [at, heading] of headings.entries()) {
    const next = headings[at + 1];
    if (!heading.isEntry || !heading.isBare || !next?.isEntry || next.level !== heading.level) continue;
    const termEnd = definitions[lastAtOrBefore(definitions, heading.start, startOf)]?.termEnd ?? 0;
    heading.sharesBody = termEnd >= next.end || (calledName(heading.name) ?? 0) === calledName(next.name);
  }
}

/**
 * Gives an entry the labels that follow it: repeated headings over text, such as "Parameters". One of the entry's own
 * level becomes its subsection. A higher one was chosen for its looks, and becomes part of its text.
 */
function foldLabels(headings: Heading[]): Heading[] {
  const uses = new Map<string, number>();
  for (const { name, isBare } of headings) if (!isBare) uses.set(name, (uses.get(name) ?? 0) + 1);
  const groupNames = namesOfGroups(headings);
  let entry: Heading | undefined;
  return headings.filter((heading, at) => {
    if (heading.isEntry && (!entry || heading.level <= entry.level || headings[at - 1] !== entry)) entry = heading;
    if (!entry || heading.isEntry || heading.level > entry.level) return true;
    const endsSignature = headings[at - 1] === entry && entry.isBare;
    const isRepeated = (uses.get(heading.name) ?? 0) > 1;
    if (heading.isBare || !isRepeated || (groupNames.has(heading.name) && !endsSignature)) entry = undefined;
    else if (heading.level === entry.level) heading.level += 0.5;
    else {
      entry.isBare = false;
      return false;
    }
    return true;
  });
}

/** The names, such as "Methods", that somewhere stand over entries with no entry before them, and so are no labels. */
function namesOfGroups(headings: Heading[]): Set<string> {
  const firstUses = new Map<string, boolean>();
  let followsEntry = false;
  for (const [at, { name, isEntry, level }] of headings.entries()) {
    const isFirst = !firstUses.has(name);
    const next = headings[at + 1];
    // An entry above the heading's level, such as a class, holds it rather than precedes it.
    const isHeld = (headings[at - 1]?.level ?? 0) < level;
    if (isFirst) firstUses.set(name, Boolean(next?.isEntry) && (isHeld || !followsEntry));
    followsEntry ||= Boolean(isEntry);
  }
  return new Set([...firstUses].filter(([, isGroup]) => isGroup).map(([name]) => name));
}

/** A bare heading such as "Member functions" holds the entries of its own level that follow it. */
function nestUnderGroups(headings: Heading[]): void {
  let group: Heading | undefined;
  for (const heading of headings) {
    if (group && (heading.level > group.level || (heading.level === group.level && heading.isEntry))) {
      heading.level += 0.25;
    } else group = heading.isBare && !heading.isEntry ? heading : undefined;
  }
}

/** Starts an entry at its id, where that is on a short line above the signature, such as the version that added it. */
function claimLinesAbove({ anchors, text }: PageText, headings: Heading[]): void {
  const sorted = [...anchors].sort((a, b) => a.index - b.index);
  for (const [at, heading] of headings.entries()) {
    const anchor = heading.isEntry && sorted[lastAtOrBefore(sorted, heading.start, ({ index }) => index)];
    if (!anchor || anchor.index < Math.max(headings[at - 1]?.end ?? 0, heading.start - MAX_LINE_ABOVE)) continue;
    const name = calledName(heading.name) ?? /\w+/.exec(heading.name)?.[0] ?? '';
    const isOneLine = !text.slice(anchor.index, heading.start).trim().includes('\n');
    if (isOneLine && anchor.id.split(/\W/).includes(name)) heading.start = anchor.index;
  }
}
