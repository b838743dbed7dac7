// What `section` finds in an API reference: an operation, an operationId, a schema or a JSON Pointer.
import { unescape as percentDecode } from 'node:querystring';
import type { Section, Structure } from '../markdown/structure.js';
import { foldName } from './section-targets.js';

const OPERATION = /^(?:(get|put|post|delete|options|head|patch|trace|query) )?(\S+)(?: — .*| \(deprecated\))?$/;

/** The heading of an operation without its summary, or of anything else whole. */
export function apiName({ name }: Section): string {
  return name.replace(/ — .*| \(deprecated\)$/, '');
}

/** Whether `name` can only mean an operation or a pointer, so that a heading with similar words is no answer. */
export function isApiAddress({ page }: Structure, name: string): boolean {
  return page.format === 'openapi' && /^(?:(?:get|put|post|delete|options|head|patch|trace) +)?#?\//i.test(name);
}

export function findApiSections(structure: Structure, name: string): Section[] {
  if (structure.page.format !== 'openapi') return [];
  const typed = name.replace(/^#+ |`| \(\d+\) @\d+(?: #\S+)?$/g, '').trim();
  const id = percentDecode(typed).replace(/^#(?=\/)/, '');
  const withId = (test: (own: string) => boolean): Section[] =>
    structure.page.anchors.flatMap((anchor) => (test(anchor.id) && structure.sectionAt(anchor.index)) || []);
  const folded = foldName(id);
  const searches = [
    () => withId((own) => own === id),
    () => structure.headings.filter((heading) => heading.name === typed || apiName(heading) === typed),
    () => withId((own) => own.toLowerCase() === folded),
    () => findOperations(structure, foldName(typed)),
    // A pointer into an operation or a schema opens the whole of it.
    () => withId((own) => isWhole(own) && folded.startsWith(`${own.toLowerCase()}/`)).slice(-1),
    // A pointer to a path opens its operations.
    () => withId((own) => folded.startsWith('/paths/') && own.toLowerCase().startsWith(`${folded}/`)),
  ];
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return [...new Set(found)];
  }
  return [];
}

function isWhole(pointer: string): boolean {
  return /^\/(?:(?:paths|(?:x-)?webhooks|components)\/[^/]+|definitions|parameters|responses)\/./.test(pointer);
}

/** `/pets/{id}`, `/pets/:id` and `/pets/7` all find `/pets/{petId}`. A path with no method finds each of its operations. */
function findOperations({ headings }: Structure, name: string): Section[] {
  const [, method, path = ''] = OPERATION.exec(name) ?? [];
  if (!method && !path.startsWith('/')) return [];
  const stepsOf = (text: string): string[] =>
    text
      .replace(/\{[^{}]*\}|(?<=\/):\w+/g, '{}')
      .split('/')
      .filter(Boolean);
  const wanted = stepsOf(path);
  const matches = headings.flatMap((heading) => {
    const [, ownMethod, ownPath = ''] = OPERATION.exec(foldName(heading.name)) ?? [];
    const steps = stepsOf(ownPath);
    if (!ownMethod || (method && method !== ownMethod) || steps.length !== wanted.length) return [];
    const filled = steps.filter((step, at) => step !== wanted[at]);
    return filled.every((step) => step === '{}') ? { heading, filled: filled.length } : [];
  });
  const fewest = matches.reduce((least, { filled }) => Math.min(least, filled), wanted.length);
  return matches.filter(({ filled }) => filled === fewest).map(({ heading }) => heading);
}
