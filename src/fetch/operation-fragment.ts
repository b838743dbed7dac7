import { unescape as percentDecode } from 'node:querystring';
import type { Page } from '../core/page.js';
import { lineEnd } from '../core/page-text.js';

const OPERATION = /\b(GET|PUT|POST|DELETE|OPTIONS|HEAD|PATCH|TRACE|QUERY) (\S+)/;
const MAX_SEGMENTS = 30;

function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * The id of the anchor that a viewer's fragment names. Each viewer has its own prefixes and punctuation, as in
 * `#/pets/addPet`, `#tag/pets/POST/pets` and `#tag/pets/paths/~1pets/post`, so the longest ending is taken whose letters
 * are those of an id, a heading, or a method and a path in either order.
 */
export function anchorForViewerFragment({ anchors, text }: Page, fragment: string): string | undefined {
  const segments = percentDecode(fragment.replace(/^#|:~:.*/g, ''))
    .split('/')
    .slice(-MAX_SEGMENTS);
  if (!segments.some(Boolean)) return undefined;
  const ids = new Map(anchors.toReversed().map(({ id }) => [letters(id), id]));
  for (const { id, index } of anchors) {
    const heading = text.slice(index, lineEnd(text, index));
    const [, method, path] = OPERATION.exec(heading) ?? [];
    const names = method ? [`${method}${path}`, `${path}${method}`] : [heading];
    for (const name of names.map(letters)) if (!ids.has(name)) ids.set(name, id);
  }
  const exact = anchors.find(({ id }) => id === segments.at(-1))?.id;
  const endings = segments.map((_, at) => letters(segments.slice(at).join('').replace(/~[01]/g, '')));
  const ending = endings.find((each) => each !== '' && ids.has(each)) ?? '';
  // Two ids may differ only in their case or punctuation.
  return (ending === endings.at(-1) ? exact : undefined) ?? (ending ? ids.get(ending) : undefined);
}
