// These run inside the page, so they are text. They find a control by its label, and press it.
import { KEEPER } from './kept-text-script.js';
import { OPEN_ROOTS } from './page-scripts.js';

const CONTROLS = String.raw`
  const CONTROL = 'button, a[href], summary, label, input:is([type=button], [type=submit], [type=image], [type=checkbox], [type=radio]), [onclick], [aria-expanded], [tabindex="0"]:not([role=tabpanel]), ' +
    ['button', 'tab', 'link', 'menuitem', 'option', 'switch', 'radio', 'checkbox', 'treeitem'].map((role) => '[role=' + role + ']').join();
  const roots = [document, ...${OPEN_ROOTS}];
  const select = (selector) =>
    roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const tidy = (text) => (typeof text === 'string' ? text : '').replace(/\s+/g, ' ').trim();
  const namesOf = (element) =>
    [element.innerText, element.ariaLabel, element.localName === 'input' && element.value, element.title, element.querySelector('img')?.alt].map(tidy).filter(Boolean);
  const hasPointer = (element) => getComputedStyle(element).cursor === 'pointer';
  const controls = select('body *, :host *').filter(
    (element) => element.matches(CONTROL) || (hasPointer(element) && !(element.parentElement && hasPointer(element.parentElement))),
  );
  const isLink = (element) => element.matches('a[href]:not([href^="#"], [href^="javascript:"], [role])');
  // A tab and a menu's link often share a label, and it is the tab that needs a click.
  controls.sort((a, b) => isLink(a) - isLink(b));`;

/** Lists the distinct labels of the page's controls, with links last. */
export const LIST_LABELS = `(() => {
  ${CONTROLS}
  return [...new Set(controls.flatMap((element) => namesOf(element).slice(0, 1)))];
})()`;

/** What `press` found: the label of the control that it pressed, or why it pressed none. */
export type Pressed = { label: string } | { refusal: 'missing' | 'ambiguous' | 'disabled' | 'form' };

/** A list's own control. It is known again by its label, whatever number that has by then. */
export interface ListControl {
  label: string;
  /** A CSS selector. */
  path: string;
}

/**
 * Presses the control that `wanted` names: by its whole label, else as a CSS selector, else by words of its label. The
 * events go to the element and not to a point, so that a banner above it is never pressed in its place. A trial finds
 * the control and presses nothing.
 */
export function press(wanted: string | ListControl, { isTrial = false } = {}): string {
  const { label, path } = typeof wanted === 'string' ? { label: wanted, path: '' } : wanted;
  return String.raw`(() => {
    ${CONTROLS}
    const [target, path] = ${JSON.stringify([label, path])};
    const fold = (text) => tidy(text.normalize('NFKC').toLowerCase().replace(/\p{Cf}/gu, '').replace(/[‘’]/g, "'"));
    const words = (text) => fold(text).match(/[\p{L}\p{M}]+|\p{N}+|[+#]/gu)?.join(' ') ?? fold(text);
    const named = (elements, matches) => elements.filter((element) => namesOf(element).some(matches));
    const innermost = (elements) => elements.filter((element, index) => !element.contains(elements[index + 1] ?? null));
    const bySelector = () => {
      try {
        return select(target);
      } catch {
        return [];
      }
    };
    const byText = () => select('body *, :host *').filter(({ textContent }) => textContent.length < 200 && words(textContent) === words(target));
    const byPart = () => named(controls, (name) => name.length < 300 && (' ' + words(name) + ' ').includes(' ' + words(target) + ' '));
    const letters = (text) => fold(text).replace(/\P{L}/gu, '');
    const alike = (elements) => named(elements, (name) => letters(name) === letters(target));
    const listWays = [
      () => alike(controls.filter((element) => element === window.__webtrawlListControl)),
      () => select(path).filter((element) => element.matches(CONTROL) && letters(element.textContent + namesOf(element)).includes(letters(target))),
      () => alike(controls).filter((element) => !isLink(element)).slice(-1),
    ];
    const ways = path ? listWays : [
      () => named(controls, (name) => fold(name) === fold(target)),
      // A bare word such as "Details" or "Code" is a label before it is a tag's name.
      () => (/[.#[>:]/.test(target) ? bySelector() : []),
      () => named(controls, (name) => words(name) === words(target)),
      () => byText().filter((element) => element.closest(CONTROL) || hasPointer(element)),
      byPart,
      byText,
      () => (target !== target.toLowerCase() ? [] : bySelector()),
    ];
    let found = [];
    const way = ways.find((find) => (found = innermost(find())).length > 0);
    if (!way) return { refusal: 'missing' };
    if (way === byPart && new Set(found.map((element) => namesOf(element)[0])).size > 1) return { refusal: 'ambiguous' };
    const isDisabled = (element) => element.closest(':disabled, [aria-disabled=true]');
    const element = found.find((each) => !isDisabled(each));
    if (!element) return { refusal: 'disabled' };
    const button = element.closest('label')?.control ?? element.closest('button, input');
    if (button?.form && /^(?:submit|image)$/.test(button.type)) return { refusal: 'form' };

    const label = (namesOf(element)[0] ?? target).slice(0, 80);
    if (${isTrial}) return { label };
    if (path) window.__webtrawlListControl = element;
    ${KEEPER}.beforePress(element.closest(CONTROL) ?? element);
    const { x, y, width, height } = element.getBoundingClientRect();
    const options = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, clientX: x + width / 2, clientY: y + height / 2, pointerType: 'mouse', isPrimary: true };
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      element.dispatchEvent(new PointerEvent(type, { ...options, buttons: Number(type.endsWith('down')) }));
    }
    return { label };
  })()`;
}
