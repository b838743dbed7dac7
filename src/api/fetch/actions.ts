import { WebError } from '../../core/errors.js';
import type { PageOptions } from '../../fetch/types.js';
import type { Runtime } from '../runtime.js';

interface ActionArguments {
  click?: string[];
  loadMore?: number;
  archived?: boolean;
}

/** The page options for a call's `click` and `loadMore`, or none if it has neither. */
export function actionOptions(
  { settings }: Runtime,
  { click = [], loadMore, archived }: ActionArguments,
): Pick<PageOptions, 'actions' | 'render'> {
  if (click.length === 0 && !loadMore) return {};
  const name = click.length > 0 ? '`click`' : '`loadMore`';
  if (archived) throw new WebError('invalid_input', `${name} needs the live page. Leave out it or \`archived\`.`);
  if (settings.render === 'never') {
    const message = `${name} needs a browser, and rendering is off (the render setting is "never"). Leave it out, or use another source.`;
    throw new WebError('not_configured', message);
  }
  return { render: true, actions: { click: click.length > 0 ? click : undefined, loadMore } };
}
