// What is done to a page between its loading and its reading: scrolling through it, the caller's clicks, and `loadMore`.

import type { Page } from 'playwright-core';
import { WebError } from '../../core/errors.js';
import { type Notice, notice } from '../../core/notice.js';
import type { NoticeCode } from '../../core/notice-codes.js';
import { oneLine, pluralize } from '../../core/text.js';
import { clicksRefused } from './clicks-refused.js';
import { LIST_LABELS, type ListControl, type Pressed, press } from './control-scripts.js';
import { KEEPER } from './kept-text-script.js';
import { loadMore } from './load-more.js';
import { type ClickAccess, ReadOnlyRules, STOPPED } from './read-only.js';
import { type ScrollOutcome, scrollToEnd } from './scroll.js';
import type { PageActions } from './steps.js';
import { AFTER_PRESS, ranOutNotice, Tab } from './tab.js';

/** What acting on a page needs from the loader. */
export interface ActionHelp {
  access: ClickAccess;
  /** The control that loads more of the list in `html`, if there is one. */
  findListControl(html: string, signal: AbortSignal): Promise<ListControl | undefined>;
}

export interface Acted {
  /** The page's address after the clicks. An address that a script sets while scrolling names only a place in it. */
  url: string;
  notices: Notice[];
}

interface Acting {
  actions: PageActions | undefined;
  deadline: number;
  signal: AbortSignal;
  /** Waits for a document that a click has opened. */
  settleDocument(): Promise<boolean>;
}

/** The limits of the scrolling that no one asked for. */
const UNASKED_SCREENS = 40;
const UNASKED_MILLISECONDS = 6000;
const MAX_LABELS_LENGTH = 1500;

const LOADS_ON_SCROLL = notice(
  'more_items',
  'The page loads more as it is scrolled, so this may not be all of it. `loadMore: 10` scrolls to its end up to 10 times.',
);

/** Acts on one tab. Make it before the tab navigates. */
export class PageActor {
  readonly #page: Page;
  readonly #help: ActionHelp;
  readonly #rules: ReadOnlyRules;
  readonly #notices: Notice[] = [];

  constructor(page: Page, help: ActionHelp) {
    this.#page = page;
    this.#help = help;
    this.#rules = new ReadOnlyRules(page, help.access);
  }

  async run(acting: Acting): Promise<Acted> {
    const { click = [], loadMore: rounds } = acting.actions ?? {};
    const tab = new Tab(this.#page, acting.deadline);
    await this.#rules.beforeScrolling();
    const isClicked = await this.#clickAll(tab, click, acting);
    const url = this.#page.url();
    if (click.length > 0) await this.#rules.beforeScrolling();
    if (isClicked && rounds) {
      const findControl = async (): Promise<ListControl | undefined> =>
        this.#help.findListControl(await this.#page.content(), acting.signal);
      const mayPress = this.#help.access.allowsClicks(new URL(url).origin);
      this.#notices.push(await loadMore(tab, rounds, { rules: this.#rules, mayPress, findControl }));
    } else if (isClicked && (await this.#scrollThrough(tab)) !== 'end') this.#notices.push(LOADS_ON_SCROLL);
    return { url, notices: this.#notices };
  }

  async #scrollThrough(tab: Tab): Promise<ScrollOutcome> {
    const { deadline } = tab;
    tab.deadline = Math.min(deadline, performance.now() + UNASKED_MILLISECONDS);
    return scrollToEnd(tab, { fromTop: true, maxScreens: UNASKED_SCREENS }).finally(() => {
      tab.deadline = deadline;
    });
  }

  /** Gives false if time ran out. */
  async #clickAll(tab: Tab, targets: string[], { settleDocument }: Acting): Promise<boolean> {
    let earlierLabel: string | undefined;
    let wasThere = false;
    for (const [index, target] of targets.entries()) {
      const name = targets.length > 1 ? `Click ${index + 1} of ${targets.length}` : 'The click';
      // This click may take away what the last one showed, so all of that must have been seen. A control that the last
      // click brought may be in a menu, which a scroll would close.
      if (wasThere) await this.#scrollThrough(tab);
      const next = targets[index + 1];
      wasThere = next !== undefined && 'label' in (await tab.step<Pressed>(press(next, { isTrial: true })));
      if (!tab.hasTime) return this.#ranOut(`Time ran out after ${index} of ${pluralize(targets.length, 'click')}`);
      const label = await this.#click(tab, target, name);
      let isSettled = await tab.settle(AFTER_PRESS);
      const isNewDocument = await this.#page.evaluate<boolean>('!window.__webtrawlKeeper');
      if (isNewDocument) isSettled = (await settleDocument()) || tab.hasTime;
      const options = JSON.stringify({ keeps: index > 0, earlierLabel, label });
      const showedText = await this.#page.evaluate<boolean>(`${KEEPER}.afterPress(${options})`);
      if (!isSettled) return this.#ranOut(`Time ran out while the page was answering click ${index + 1}`);

      const [stopped] = await this.#rules.takeStopped();
      if (stopped) {
        const text = `${name} tried to ${STOPPED[stopped]}, which was stopped: clicks only read.`;
        const isLink = ['origin', 'window', 'download'].includes(stopped);
        this.#note(
          'click_stopped',
          `${text} ${isLink ? 'Fetch the address instead; `links` lists it.' : 'What depends on that is missing.'}`,
        );
      } else if (isNewDocument && index > 0) {
        this.#note(
          'click_left_page',
          `${name} opened another page, so what the clicks before it showed is not here. Fetch with those alone for that.`,
        );
      } else if (!showedText) this.#note('click_no_change', `${name} showed no new text.`);
      earlierLabel = label;
    }
    return true;
  }

  /** Presses the control and gives its label. A control that is not there yet may come with scrolling, or after a moment. */
  async #click(tab: Tab, target: string, name: string): Promise<string> {
    const { origin } = new URL(this.#page.url());
    if (!this.#help.access.allowsClicks(origin)) throw clicksRefused(origin);
    await this.#rules.beforePress('click');
    let pressed = await tab.step<Pressed>(press(target));
    if ('refusal' in pressed && pressed.refusal === 'missing') {
      await this.#scrollThrough(tab);
      pressed = await tab.step<Pressed>(press(target));
    }
    if ('label' in pressed) return String(pressed.label);

    const subject = `${name}, "${oneLine(target, 80)}",`;
    if (pressed.refusal === 'form') {
      throw new WebError(
        'blocked',
        `${subject} would submit a form, and clicks only read. Fetch the address that the form leads to, or use another source.`,
      );
    }
    const causes = {
      missing: 'matches no visible label or element',
      ambiguous: 'is part of several labels',
      disabled: 'names a disabled control',
    };
    const labels = (await this.#page.evaluate<string[]>(LIST_LABELS)).map((label) =>
      JSON.stringify(oneLine(label, 60)),
    );
    const next =
      labels.length > 0
        ? "Give one of the page's labels below, or a CSS selector."
        : 'The page has no labelled controls: give a CSS selector, or leave out `click`.';
    throw new WebError('invalid_input', `${subject} ${causes[pressed.refusal] ?? causes.missing}. ${next}`, {
      quote: oneLine(labels.join(', '), MAX_LABELS_LENGTH) || undefined,
    });
  }

  #ranOut(progress: string): false {
    this.#notices.push(ranOutNotice(progress));
    return false;
  }

  #note(code: NoticeCode, text: string): void {
    this.#notices.push(notice(code, text));
  }
}
