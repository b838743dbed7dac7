// The notices that advise an action in the browser: `loadMore`, `click` or `screenshot`.
import { type Notice, notice } from './notice.js';

const MAX_LABELS = 10;
const DRAWING_MARKER = /(?<![\\!])\[(?:(?:chart|canvas)(?:\](?!\()|[:;] )|diagram(?:: [^\]\n]{0,200})?; labels: )/;

const BEHIND_CONTROL = {
  button: 'A list ends in a button that seems to load more items. `loadMore: 5` presses it up to 5 times.',
  scroll: 'A list seems to load more items on scrolling. `loadMore: 5` scrolls to its end up to 5 times.',
  tab: 'Some tabs have no text until they are clicked. Give `click` the label of one.',
};

export const DRAWING_NOTICE = notice(
  'drawing',
  'A chart or drawing is only marked in the text. `screenshot: true` shows it, and `selector` narrows the picture.',
);

/** Whether Markdown has the marker of a canvas, a chart, or a diagram with labels. */
export function hasDrawingMarker(text: string): boolean {
  return DRAWING_MARKER.test(text);
}

/** `labels` are the page's words, so they go in `quote` and not in the text. */
export function behindControlNotice(kind: keyof typeof BEHIND_CONTROL, labels: string[]): Notice {
  const listed = [...new Set(labels)].filter(Boolean).slice(0, MAX_LABELS);
  // A front end reads backticks as the names of arguments.
  const quote = listed.map((label) => JSON.stringify(label.replaceAll('`', "'"))).join(', ');
  return { ...notice(kind === 'tab' ? 'closed_tabs' : 'more_items', BEHIND_CONTROL[kind]), ...(quote && { quote }) };
}

function isBehindControl({ code }: Notice): boolean {
  return code === 'more_items' || code === 'closed_tabs';
}

/** The next step for a search that found nothing, if the notices say that the page has more behind a control. */
export function adviseControl(notices: Notice[]): string | undefined {
  const codes = notices.map(({ code }) => code);
  const names = [codes.includes('more_items') && '`loadMore`', codes.includes('closed_tabs') && '`click`'];
  const advised = names.filter(Boolean).join(' or ');
  return advised ? `The page has more than was loaded: try again with ${advised}.` : undefined;
}

/** Replaces the notices whose advice cannot be followed with one that admits what is missing. */
function admitting(notices: Notice[], isFutile: (each: Notice) => boolean, reason: string): Notice[] {
  if (!notices.some(isFutile)) return notices;
  const text = `The page seems to load more on a click or a scroll, which is missing here: ${reason}.`;
  return [...notices.filter((each) => !isFutile(each)), notice('more_unreachable', text)];
}

/** The notices where no browser may run. */
export function withoutBrowserAdvice(notices: Notice[], reason: string): Notice[] {
  return admitting(
    notices.filter(({ code }) => code !== DRAWING_NOTICE.code),
    isBehindControl,
    reason,
  );
}

/** The notices where a browser may scroll but not press. Only what must be pressed has a label. */
export function withoutClickAdvice(notices: Notice[]): Notice[] {
  const reason = 'clicks are refused on this origin unless the operator sets allowClicks in the logins setting';
  return admitting(notices, (each) => isBehindControl(each) && Boolean(each.quote), reason);
}
