import type { FetchOptions } from '../api/fetch/types.js';
import { WebError } from '../core/errors.js';
import type { Fields } from '../core/json.js';
import { CLICK_OPTION, LOAD_MORE_OPTION } from '../core/options/specs.js';
import { oneLine } from '../core/text.js';
import { readTypedList } from './fields.js';

export interface ScrapeActions extends Pick<FetchOptions, 'click' | 'loadMore'> {
  waits: boolean;
  /** The options of a screenshot action, if there is one. */
  screenshot?: Fields;
  warnings: string[];
}

/** The order in which a browser takes these steps, whatever the order of the request. */
const STEP_ORDER = ['click', 'scroll', 'screenshot'];

/** A request's `actions` as the library's clicks and scrolls. It throws for an action that types or runs a script. */
export function parseScrapeActions(value: unknown): ScrapeActions {
  const actions = readTypedList('actions', value);
  const ofType = (type: string): Fields[] => actions.filter((action) => action.type === type);
  const other = actions.find(({ type }) => type !== 'wait' && !STEP_ORDER.includes(type));
  if (other) {
    const message = `The action "${oneLine(other.type, 40)}" is not supported. Use only click, scroll, wait and screenshot.`;
    throw new WebError('invalid_input', message);
  }
  const click = ofType('click').map(({ selector }) => {
    if (typeof selector === 'string' && selector.trim()) return selector;
    throw new WebError('invalid_input', 'A click action has no selector. Give a CSS selector or a visible label.');
  });
  const scrolls = ofType('scroll').filter(({ direction }) => direction !== 'up');
  if (click.length > CLICK_OPTION.max || scrolls.length > LOAD_MORE_OPTION.max) {
    const message = `actions takes up to ${CLICK_OPTION.max} clicks and ${LOAD_MORE_OPTION.max} scrolls. Give fewer.`;
    throw new WebError('invalid_input', message);
  }
  const steps = actions.map(({ type }) => STEP_ORDER.indexOf(type)).filter((step) => step >= 0);
  const warnings = [
    steps.some((step, at) => step < (steps[at - 1] ?? 0)) &&
      'The actions ran in another order: clicks, then scrolls, then the screenshot.',
    ofType('scroll').some(({ direction, selector }) => direction === 'up' || selector) &&
      "A scroll action's selector and the direction up were not obeyed: a scroll goes to the end of the page's list.",
    ofType('click').some(({ all }) => all) && 'A click action presses one element, so its option all was not obeyed.',
    ofType('screenshot').length > 1 && 'Only one screenshot was taken, after the other actions.',
  ].filter((warning) => warning !== false);
  return {
    click: click.length > 0 ? click : undefined,
    loadMore: scrolls.length || undefined,
    waits: ofType('wait').length > 0,
    screenshot: ofType('screenshot').at(-1),
    warnings,
  };
}
