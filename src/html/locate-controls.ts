import { parse } from './dom/parse.js';
import { childElements, type Element } from './dom/tree.js';
import { keepVisible } from './dom/visible.js';
import { findMoreControls, type MoreControl } from './metadata/more-controls.js';

export interface LocatedControl extends Pick<MoreControl, 'kind' | 'label'> {
  /** A CSS selector that finds the control in the browser whose DOM was serialised. */
  path: string;
}

const PLAIN_TAG = /^[a-z][a-z\d-]*$/;

/** Each element's step in a CSS path. The steps are taken before pruning, which drops and renames elements. */
function pathSteps(root: Element): Map<Element, string> {
  const steps = new Map<Element, string>();
  const pending = [root];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    const counts = new Map<string, number>();
    for (const child of childElements(parent)) {
      const count = (counts.get(child.tag) ?? 0) + 1;
      counts.set(child.tag, count);
      steps.set(child, PLAIN_TAG.test(child.tag) ? `${child.tag}:nth-of-type(${count})` : '*');
      pending.push(child);
    }
  }
  return steps;
}

/** The controls of a serialised DOM that bring more content. The likeliest come first: declared ones, then those of longer lists. */
export function locateMoreControls(html: string): LocatedControl[] {
  const document = parse(html);
  const steps = pathSteps(document.root);
  keepVisible(document);
  const pathOf = (element: Element): string => {
    const path: string[] = [];
    for (let inner = element; inner.parent; inner = inner.parent) path.push(steps.get(inner) ?? '*');
    return ['body', ...path.reverse()].join(' > ');
  };
  const weight = ({ content, isDeclared }: MoreControl): number =>
    content.reduce((sum, { size }) => sum + size, 0) * (isDeclared ? 10 : 1);
  return findMoreControls(document)
    .map((control) => ({ control, weight: weight(control) }))
    .sort((one, other) => other.weight - one.weight)
    .map(({ control: { kind, label, element } }) => ({ kind, label, path: pathOf(element) }));
}
