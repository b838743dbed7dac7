import { maxBy } from '../../../core/collections.js';
import { BLOCK } from '../../dom/tags.js';
import { type Element, find } from '../../dom/tree.js';
import { type Line, MAX_LINE } from '../../values/lines.js';
import { closest, isNamed, isSentence, shortText, toKey } from '../../values/page-text.js';
import { contains, pathTo, signatureOf } from '../signature.js';
import type { Field, PostCandidate } from './candidate.js';
import { findTimeIn } from './dates.js';
import { AUTHOR_CLASS, isProfileLink, POST_CLASS } from './patterns.js';
import { fillFrom, listSlots, placeOf, type RankedField, type Slot } from './slots.js';

const AUTHOR_ATTRIBUTES = ['data-author', 'data-username', 'author'];
const MAX_NAME = 50;
const MAX_NAME_WORDS = 5;
/** How many of a line's text nodes are searched for a name. */
const MAX_PARTS = 20;
/** The rank from which markup alone says that a text is a name. */
export const MARKED = 2;
/** The rank from which a name is also a link to a member's page. */
export const LINKED = 3;
/** An element with more text holds more than a name and a date. */
const MAX_MARKED_SIZE = 400;

const BEFORE_NAME =
  /(?:^|\s)(?:(?:posted|written|submitted|started|asked|answered) )?(?:by|von|par|por|door|от):? ?$|^(?:author|from|name|autor|auteur|автор) ?: ?$/i;
const LEADING_LABEL =
  /^(?:(?:(?:posted|written|submitted|started|asked|answered) )?(?:by|von|par|por|door)|(?:author|from|name|autor|auteur|автор) ?:):? /i;
const TRAILING_LABEL =
  / (?:says|said|wrote|writes|replied|commented|answered|asked|schrieb|sagt|a écrit|dit|dice|escribió|пишет)(?= |:|$).*/i;
const AFTER_NAME = / [·•|»–—-](?: |$).*|,? (?:on|at|am|le|el)(?: \p{L}{2,10}\.?,?)?$| <.*/u;
/** What introduces someone other than the author. */
const OTHER_PERSON =
  /(?:edit(?:ed)?|modified|bearbeitet|modifié|editado|moderat\w+|liked?|likes|thank\w*|upvoted|reactions?|quot\w+|originally posted|last (?:post|reply))\b[^·|•]*$|@$/i;
const REPLY_TO = /(?:repl(?:y|ying|ied)|response|antwort|réponse|respuesta) (?:to|auf|an|à|a):? ?@?$|[→↪↳] ?@?$/i;
const SHARED_POST =
  /^(?:community[ -]wiki|wiki de (?:la )?comunidad|wiki da comunidade|общий вики|コミュニティ ?wiki)$/i;
const NOT_A_NAME =
  /^(?:(?:(?:view|see|show|visit|send|find|add|go to|log|sign|\S+ this) .*|\d+ (?:revs?|revisions?|edits?)\b.*|(?:\S+ )?(?:profile?|posts?|comments?|replies|members?|likes?|points?|votes?))|by|on|at|says|said|wrote|posted|asked|answered|reply|quote|share|report|follow|pm|e-?mail|website|www|op|author|online|offline|user ?name|password|permalink|link|parent|new|re|.*:)$/i;
/** A word in the form of a login name (`ana_l`, `ana42`, all lower case), which a title or a label would not have. */
const HANDLE = /^(?!v\d)\S*(?:_|[a-z]\d)\S*$|^[a-z.]+$/;
const NOT_AUTHOR_CLASS = /avatar|(?:user|author|member)[_-]?(?:title|rank|role|badge|stat|bio|location)|mention/i;

function isName(text: string): boolean {
  if (text.length > MAX_NAME || text.split(' ').length > MAX_NAME_WORDS || NOT_A_NAME.test(text)) return false;
  return /\p{L}/u.test(text) && !/^[#(]|^[\d.,]+ ?[km]$|^re:|^https?:|: /i.test(text);
}

function linkNames(link: Element | undefined, name: string): boolean {
  const key = toKey(name);
  return key !== '' && toKey(link?.attribute('href')?.slice(0, 300) ?? '').includes(key);
}

function marksAuthor(element: Element): boolean {
  return (
    isNamed(element, AUTHOR_CLASS) || /author/.test(element.attribute('itemprop') ?? element.attribute('rel') ?? '')
  );
}

/** A name's rank: 1 in a box named for the author, `MARKED` by its own element or a label, `LINKED` to a profile. */
function rankMarkup(path: Element[], link: Element | undefined, name: string, isLabelled: boolean): number {
  const marked = path.findIndex(marksAuthor);
  const holdsOnlyName = marked >= 0 && shortText(path[marked] as Element, MAX_NAME) === name;
  const byClass = holdsOnlyName || isLabelled ? MARKED : Number(marked >= 0);
  if (link && isProfileLink(link)) return LINKED + Number(byClass > 0);
  return byClass + Number(byClass > 0 && linkNames(link, name));
}

interface Mention extends RankedField {
  /** The text of the line before the name. */
  before: string;
}

function isNoName(element: Element | undefined): boolean {
  return !!element && (element.tag === 'time' || (!(element.flags & BLOCK) && isNamed(element, NOT_AUTHOR_CLASS)));
}

/** The name in part number `at` of a line, if there is one. `previous` is the last name found in that line. */
function readMention(line: Line, at: number, post: Element, language: string, previous?: Mention): Mention | undefined {
  const { start, element } = line.parts[at] as Line['parts'][number];
  const path = pathTo(element, post).filter(({ size }, level) => level === 0 || size < MAX_MARKED_SIZE);
  const link = path.slice(0, 6).find(({ tag }) => tag === 'a');
  if ((link && previous?.element === link) || isNoName(path[0]) || isNoName(path[1])) return undefined;
  const whole = link ? shortText(link, MAX_NAME) : '';
  const isWhole = whole !== '' && !findTimeIn(whole, language);
  const text = isWhole ? whole : line.text.slice(start, line.parts[at + 1]?.start).trim();
  const before = line.text.slice(0, start);
  const after = line.text.slice(start + text.length);
  // In prose, only a name that opens or closes the line, and is marked as one, can be its author's.
  const isProse = before.length + after.length > MAX_LINE / 2;
  if (isProse && before !== '' && !/[–—-] ?$/.test(before.slice(-2))) return undefined;
  const undated = isWhole ? text : text.slice(0, findTimeIn(text, language)?.start).trim();
  const bare = undated.replace(LEADING_LABEL, '').replace(TRAILING_LABEL, '');
  const value = bare.replace(AFTER_NAME, '').replace(/^[\s·•|»–—,-]+|[\s·•|»–—,(]+$/g, '');
  if (!isName(value)) return undefined;
  const isLabelled = bare !== undated || BEFORE_NAME.test(before) || after.search(TRAILING_LABEL) === 0;
  // The "by" of "a bug that was found by Ada" introduces no author.
  const inSentence = isProse || isSentence(line.text);
  const labelCounts = line.text.length < MAX_LINE / 2 && (before === '' || !inSentence);
  const rank = rankMarkup(path, link, value, isLabelled && labelCounts);
  return !inSentence || rank >= MARKED ? { value, element: link ?? element, line, rank, before } : undefined;
}

function listMentions(line: Line, post: Element, language: string): Mention[] {
  const mentions: Mention[] = [];
  for (const at of line.parts.slice(0, MAX_PARTS).keys()) {
    const mention = readMention(line, at, post, language, mentions.at(-1));
    if (mention) mentions.push(mention);
  }
  return mentions;
}

function isOtherPerson({ before, line }: Mention): boolean {
  if (OTHER_PERSON.test(before) || REPLY_TO.test(before)) return true;
  // A badge may follow the editor's name.
  return (before === '' || isName(before.trim())) && /^(?:edited|modified) (?!by)/i.test(line.previous?.text ?? '');
}

/** Whether an unmarked slot holds names: half its posts have a post's class, a login, a reply link or an avatar. */
function isCorroborated({ found }: Slot): boolean {
  const agreeing = [...found].filter(([{ element: post, lines }, { value, element }]) => {
    if (isNamed(post, POST_CLASS) || (element.tag === 'a' ? /^\S*_\S*$/ : HANDLE).test(value)) return true;
    if (lines.some(({ text }) => text.length < MAX_NAME && /^(?:reply|quote)\b/i.test(text))) return true;
    const isAvatar = (image: Element): boolean =>
      image.tag === 'img' && /avatar/i.test(image.className + image.attribute('src') + image.attribute('alt'));
    return post.images > 0 && find(post, isAvatar) !== undefined;
  });
  return agreeing.length * 2 >= found.size;
}

function chooseSlot(slots: Slot[], allowsUnmarked: boolean): Slot | undefined {
  const varies = ({ found }: Slot): boolean => new Set([...found.values()].map(({ value }) => value)).size > 1;
  // The same words in every post are a label, unless one person wrote them all.
  const plausible = slots.filter((slot) => slot.rank >= MARKED || varies(slot));
  const best = maxBy(plausible, (slot) => slot.rank + (varies(slot) ? 1.5 : 0) + slot.found.size / 1e6);
  if (!best || best.rank >= MARKED) return best;
  return allowsUnmarked && (best.rank > 0 || isCorroborated(best)) ? best : undefined;
}

interface Authors {
  authors: Map<PostCandidate, RankedField>;
  /** Whom a post says that it answers. */
  addressees: Map<PostCandidate, Field>;
}

/** The name that each post shows. One that nothing marks as a name is taken only if `allowsUnmarked`. */
export function findAuthors(candidates: PostCandidate[], language: string, allowsUnmarked: boolean): Authors {
  const fieldsByPost = new Map<PostCandidate, RankedField[]>();
  const addressees = new Map<PostCandidate, Field>();
  for (const candidate of candidates) {
    const mentions = candidate.lines.flatMap((line) => listMentions(line, candidate.element, language));
    const addressee = mentions.find(({ before, line }) => line.text.length < MAX_LINE / 2 && REPLY_TO.test(before));
    if (addressee) addressees.set(candidate, addressee);
    const own = mentions.filter((mention) => !isOtherPerson(mention));
    fieldsByPost.set(candidate, own);
  }
  const slot = chooseSlot(listSlots(fieldsByPost), allowsUnmarked);
  if (!slot) return { authors: new Map(), addressees };
  // Outside the slot, accept a guest's unlinked name in the same box, or a member's with the same markup in another.
  const boxOf = ({ element }: Field): string => signatureOf(closest(element, ({ flags }) => flags & BLOCK) ?? element);
  const boxes = new Set([...slot.found.values()].map(boxOf));
  const marks = new Set([...slot.found.values()].map(({ element }) => signatureOf(element)));
  const authors = fillFrom(slot, fieldsByPost, (field, candidate) =>
    placeOf(field.element, candidate) === slot.place
      ? field.rank >= MARKED || boxes.has(boxOf(field))
      : field.rank >= Math.max(MARKED, slot.rank) && marks.has(signatureOf(field.element)),
  );
  return { authors, addressees };
}

function readPerson(person: Element, names: Element[]): string {
  const name = names.find((inner) => contains(person, inner));
  const stated = (name ?? person).attribute('content') ?? (name && shortText(name, MAX_NAME));
  const link = find(person, ({ tag, size }) => tag === 'a' && size > 1);
  const shown = shortText(link ?? person, MAX_NAME).replace(LEADING_LABEL, '');
  return stated || (isName(shown) || /^\d+$/.test(shown) ? shown : '');
}

/** The author that a post's microdata or attributes name, or "community wiki" for a post that is labelled so. */
export function readStatedAuthor({ element, properties, lines }: PostCandidate): string | undefined {
  // The names on a post that anyone may edit are those of some of its editors.
  if (lines.some((line) => SHARED_POST.test(line.text))) return 'community wiki';
  const [person] = properties.get('author') ?? properties.get('creator') ?? [];
  const stated = person && readPerson(person, properties.get('name') ?? []);
  // An attribute may hold the member's number.
  const attribute = AUTHOR_ATTRIBUTES.map((name) => element.attribute(name)).find((text) => text && /\D/.test(text));
  const value = (stated || attribute || '').trim();
  return value !== '' && value.length <= MAX_NAME && !/^https?:/.test(value) ? value : undefined;
}
