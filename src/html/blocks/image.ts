import { oneLine } from '../../core/text.js';
import { type Element, outwardFrom } from '../dom/tree.js';
import type { LineBuilder } from './line-builder.js';

/** The attributes that may hold a picture's address. Lazy loaders' come first, since `src` is then a placeholder. */
const SOURCES = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-orig-file', 'src'];
const PLACEHOLDER = /(?:^|\/)(?:blank|spacer|pixel|placeholder|transparent|1x1|lazy)[\w-]{0,20}\.(?:gif|png|svg)/i;
const ICON_SIZE = 48;
const ICON_CLASS = /emoji|smil(?:ey|ie)|avatar/i;

/** The last candidate of a `srcset`, which by custom is the largest. */
function fromSet(element: Element): string | undefined {
  const set = element.attribute('data-srcset') ?? element.attribute('srcset');
  if (!set || set.includes('data:')) return undefined;
  const candidates = set.trim().split(/,\s+|(?<=\s\d{1,5}[wx]),/);
  return candidates.at(-1)?.split(/\s/, 1)[0];
}

function isReal(source: string | undefined): source is string {
  return source !== undefined && source !== '' && !/^\s*(?:data|blob):/i.test(source) && !PLACEHOLDER.test(source);
}

/** Where the picture really is, behind any lazy-loading placeholder; empty if it has no address. */
function findImageSource(image: Element): string {
  const stated = SOURCES.map((name) => image.attribute(name)).find(isReal);
  if (stated) return stated;
  const siblings = image.parent?.tag === 'picture' ? image.parent.children.slice(0, 16) : [];
  const candidates = siblings.filter((node) => typeof node !== 'string');
  return [image, ...candidates].map(fromSet).find(isReal) ?? '';
}

/** A picture's width or height in pixels; minus infinity if it is missing or a percentage. */
function readSide(image: Element, name: string): number {
  const side = image.attribute(name);
  return side && !side.endsWith('%') ? Number.parseInt(side, 10) : Number.NEGATIVE_INFINITY;
}

function isIcon(image: Element): boolean {
  if (image.classList.matches(ICON_CLASS)) return true;
  const longest = Math.max(readSide(image, 'width'), readSide(image, 'height'));
  return longest > Number.NEGATIVE_INFINITY && longest <= ICON_SIZE;
}

/** With no description, a picture is worth its address only where the author set it as part of the text. */
function isIllustration(image: Element): boolean {
  if (image.role === 'presentation' || image.ariaHidden) return false;
  return outwardFrom(image.parent, 3).some(({ tag, size }) => tag === 'figure' || (tag === 'p' && size === 0));
}

/** Adds a picture to the line: as itself, as the word or emoji that it stands for, or as an icon. */
export function addImage(line: LineBuilder, image: Element, inCell: boolean): void {
  const alt = oneLine(image.attribute('alt') ?? '');
  if (isIcon(image) || (alt === '' && !isIllustration(image))) {
    if (alt !== '' && alt.length <= 8 && !/[\p{L}\p{N}]/u.test(alt)) line.addText(alt, image);
    else if (alt !== '' && inCell) line.addPictureWord(alt, image);
    else line.addIcon(image);
    return;
  }
  const source = findImageSource(image);
  if (alt === '' && source === '') return;
  // A lazy image and its noscript twin are one picture.
  const twin = line.runs.at(line.runs.at(-1)?.text === ' ' ? -2 : -1);
  if (twin?.kind === 'image' && twin.text === alt && (alt !== '' || twin.source === source)) twin.source ||= source;
  else line.add('image', alt, source);
}
