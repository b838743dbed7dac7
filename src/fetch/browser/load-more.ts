import { type Notice, notice } from '../../core/notice.js';
import { pluralize } from '../../core/text.js';
import { type ListControl, type Pressed, press } from './control-scripts.js';
import { KEEPER } from './kept-text-script.js';
import { type ReadOnlyRules, STOPPED, type Stopped } from './read-only.js';
import { scrollToEnd } from './scroll.js';
import { AFTER_PRESS, ranOutNotice, type Tab } from './tab.js';

interface ListOptions {
  rules: ReadOnlyRules;
  /** False on an origin where clicks are refused. */
  mayPress: boolean;
  findControl(): Promise<ListControl | undefined>;
}

const NOTHING_LOADED = notice(
  'loaded_all',
  'Scrolled to the end of the page, and found no "load more" control; `click` presses one by its label.',
);

/** Each round scrolls to the end and, if that brings nothing, presses the list's control. Gives the notice of how far it got. */
export async function loadMore(tab: Tab, most: number, { rules, mayPress, findControl }: ListOptions): Promise<Notice> {
  let control: ListControl | undefined;
  const tryControl = async (): Promise<Pressed> =>
    control ? tab.step<Pressed>(press(control, { isTrial: true })) : { refusal: 'missing' };

  for (let rounds = 0; ; rounds++) {
    const done = `Loaded more ${pluralize(rounds, 'time')}`;
    const ranOut = ranOutNotice(`${done}, then time ran out before the end`);
    const remains = notice(
      'more_items',
      `${done}, as asked, and more may remain. A higher \`loadMore\`, up to 50, goes further.`,
    );
    const stoppedBy = (what: Stopped): Notice =>
      notice(
        'load_more_stopped',
        `${done}. The page's control would ${STOPPED[what]}, which is not done, so more may remain.`,
      );
    // The items of a last press are still scrolled through, but a further scroll would be a round too many.
    if (rounds === most && !control) return remains;
    const scrolled = await scrollToEnd(tab, { isAsked: true, isPatient: !control, fromTop: rounds === 0 });
    if (scrolled === 'stopped' || !tab.hasTime) return ranOut;
    if (scrolled === 'grew' && rounds === most) return remains;
    if (scrolled === 'grew') continue;

    let trial = await tryControl();
    if ('refusal' in trial && trial.refusal === 'missing') {
      control = await findControl();
      trial = await tryControl();
    }
    if ('refusal' in trial && trial.refusal === 'form') return stoppedBy('form');
    if (!control || 'refusal' in trial)
      return rounds > 0 ? notice('loaded_all', `${done}, until no more came.`) : NOTHING_LOADED;
    if (!mayPress) {
      const text = `Only scrolled: the page's "load more" control was not pressed, since a click on this origin would act in the user's name. The operator can set allowClicks for it in the logins setting.`;
      return notice('load_more_stopped', text);
    }
    if (rounds === most) return remains;

    await rules.beforePress('list');
    await tab.step(press(control));
    const isSettled = await tab.settle(AFTER_PRESS);
    const showedText = await tab.page.evaluate<boolean>(`${KEEPER}.afterPress({ keeps: true, continuesList: true })`);
    if (!isSettled) return ranOut;
    const [stopped] = await rules.takeStopped();
    if (showedText) continue;
    if (stopped) return stoppedBy(stopped);
    return notice(
      'load_more_stopped',
      `${done}. Then the page's control showed nothing new, so the list has ended or failed to load.`,
    );
  }
}
