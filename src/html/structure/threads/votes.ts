import type { Element } from '../../dom/tree.js';
import { elementAt, type Line } from '../../values/lines.js';
import { isNamed, shortText } from '../../values/page-text.js';
import { pathTo } from '../signature.js';
import type { PostCandidate } from './candidate.js';

const NUMBER = /^[[(]?([-+−]?\d{1,3}(?:,\d{3})+|[-+−]?\d{1,7}(?:\.\dk|k)?)[\])]?$/i;
const COUNTED =
  /(?:^|\s|\((?=score))(?:([-+−]?\d[\d,]{0,8}(?:\.\dk|k)?) (?:points?|likes?|(?:up)?votes?|kudos)\b|score: ?(-?\d{1,7}))/i;
const SCORE_CLASS = /score|vote|points|kudos|(?<!dis)likes?(?![a-z])|like_?count/i;
/** The classes of a member's card, whose totals (reputation, likes received) are not the post's score. */
const MEMBER_CLASS = /-who|user|author|profile|poster|member|reputation|badge|karma|down-?vote|poll/i;
const ACCEPTED_CLASS =
  /(?:^|[\s_-])(?<!(?:not|no|has|un|can)[_-])(?:(?:is)?accepted|solution|(?:best|chosen|correct)[_-]?answer|item-selected)(?:$|[\s_-])/i;
const ACCEPTED_LABEL =
  /^[✓✔✅\s]*(?:(?:accepted|best|correct|chosen|verified) (?:answer|solution|reply)|accepted|solution|marked as (?:the )?(?:best )?(?:answer|solution)|(?:akzeptierte|beste) (?:antwort|lösung)|meilleure réponse|mejor respuesta)[✓✔✅\s]*$/i;

function toNumber(written: string | undefined): number | undefined {
  const digits = NUMBER.exec(written?.trim() ?? '')?.[1];
  if (!digits) return undefined;
  return Math.round(Number.parseFloat(digits.replace('−', '-').replaceAll(',', '')) * (/k$/i.test(digits) ? 1000 : 1));
}

function readValue(element: Element | undefined): number | undefined {
  return element && toNumber(element.attribute('content') ?? shortText(element, 20));
}

/** A post's element, and the wrappers that hold nothing else. */
export function wrappersOf(post: Element): Element[] {
  const holdsOnlyPost = ({ firstBlock, endBlock, parent }: Element): boolean =>
    parent !== undefined && firstBlock === post.firstBlock && endBlock === post.endBlock;
  return pathTo(post, undefined).slice(0, 4).filter(holdsOnlyPost);
}

function readLikes({ properties }: PostCandidate): number | undefined {
  const likes = properties
    .get('interactionType')
    ?.find((type) => /LikeAction/.test(type.attribute('content') ?? type.attribute('href') ?? ''));
  const count = properties.get('userInteractionCount')?.find(({ parent }) => parent === likes?.parent);
  return readValue(count) || undefined;
}

function isInMemberCard(element: Element, post: Element): boolean {
  return pathTo(element, post).some((outer) => outer.tag === 'dl' || isNamed(outer, MEMBER_CLASS));
}

function marksScore(element: Element): boolean {
  return isNamed(element, SCORE_CLASS) || /\b(?:up)?votes?\b/i.test(element.attribute('aria-label') ?? '');
}

/** The scores that a line shows: a count such as "12 points", or a bare number in an element named as a score. */
function readShown(line: Line, post: Element, isByline: boolean): number[] {
  const counted = line.text.length < 30 || isByline ? COUNTED.exec(line.text) : undefined;
  if (counted) {
    const number = toNumber(counted[1] ?? counted[2]);
    return number === undefined || isInMemberCard(elementAt(line, counted.index + 1), post) ? [] : [number];
  }
  return line.parts.flatMap(({ start, element }, at) => {
    const number = toNumber(line.text.slice(start, line.parts[at + 1]?.start));
    if (number === undefined || isInMemberCard(element, post)) return [];
    return pathTo(element, post).slice(0, 3).some(marksScore) ? number : [];
  });
}

/** A post's votes or likes. `margin` is its lines outside its text. Numbers that disagree give none. */
export function readScore(candidate: PostCandidate, margin: Line[], byline: Line | undefined): number | undefined {
  const { element, properties } = candidate;
  const attributes = wrappersOf(element).map((box) => toNumber(box.attribute('data-score') ?? box.attribute('score')));
  const stated =
    readValue(properties.get('upvoteCount')?.[0]) ?? attributes.find(Number.isFinite) ?? readLikes(candidate);
  if (stated !== undefined) return stated;
  const shown = new Set(margin.flatMap((line) => readShown(line, element, line === byline)));
  // A shown score of 0 is left out, since it only means that nobody has voted.
  return (shown.size === 1 && [...shown][0]) || undefined;
}

export function isAccepted({ element }: PostCandidate, margin: Line[]): boolean {
  const isMarked = (wrapper: Element): boolean =>
    ACCEPTED_CLASS.test(wrapper.className) || /acceptedAnswer/.test(wrapper.attribute('itemprop') ?? '');
  if (wrappersOf(element).some(isMarked)) return true;
  // "Accepted" on a button is an offer, and on a link it leads to another post.
  return margin.some(({ text, parts }) =>
    parts.some(
      (part, at) =>
        ACCEPTED_LABEL.test(text.slice(part.start, parts[at + 1]?.start)) &&
        !pathTo(part.element, element).some(({ tag }) => tag === 'a' || tag === 'button'),
    ),
  );
}
