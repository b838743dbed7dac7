// These run inside the page, so they are text. A page can tamper with them, which only spoils its own result.

/**
 * Counts what could still change the page: timers that are due soon, and open sockets and workers. It also opens the
 * shadow roots that scripts attach, since a closed one shows text that could not be read.
 *
 * `__webtrawlActivity` serves scrolling and clicks. Its `tick` counts the timers set since `mark`. A timer that another
 * set is as old as the first of its chain, so a clock that was already running is not counted.
 */
export const WATCH_ACTIVITY = `(() => {
  const pending = new Set();
  const { setTimeout: later, setInterval: every, clearTimeout: cancel } = window;
  const timers = new Map();
  let chainBegan;
  window.setTimeout = (task, delay, ...rest) => {
    if (typeof task !== 'function' || delay > 10000) return later(task, delay, ...rest);
    const began = chainBegan ?? performance.now();
    const id = later(() => {
      pending.delete(id);
      timers.delete(id);
      chainBegan = began;
      try { task(...rest); } finally { queueMicrotask(() => { chainBegan = undefined; }); }
    }, delay);
    pending.add(id);
    if (!(delay > 3000)) timers.set(id, began);
    return id;
  };
  window.setInterval = (task, delay, ...rest) => {
    const id = every(task, delay, ...rest);
    if (!(delay > 10000)) pending.add(id);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => { pending.delete(id); timers.delete(id); cancel(id); };
  for (const name of ['WebSocket', 'Worker']) {
    window[name] = new Proxy(window[name], {
      construct(kind, parts, target) {
        const made = Reflect.construct(kind, parts, target);
        pending.add(made);
        made.addEventListener('close', () => pending.delete(made));
        return made;
      },
    });
  }
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) { return attachShadow.call(this, { ...options, mode: 'open' }); };
  Object.defineProperty(window, '__webtrawlPending', { get: () => pending.size });

  let markedAt = 0;
  const observer = new MutationObserver(() => activity.changes++);
  const frame = () => new Promise((resolve) => { requestAnimationFrame(resolve); later(resolve, 100); });
  const activity = {
    changes: 0,
    watchesScrolling: false,
    observe: (root) => observer.observe(root, { subtree: true, childList: true, characterData: true }),
    mark() { markedAt = performance.now(); activity.observe(document); },
    async tick() {
      await frame();
      await frame();
      return { changes: activity.changes, timers: [...timers.values()].filter((began) => began >= markedAt).length };
    },
  };
  Object.defineProperty(window, '__webtrawlActivity', { value: activity });
  const { addEventListener: listen } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === 'scroll' || type === 'scrollend') activity.watchesScrolling = true;
    return listen.call(this, type, ...rest);
  };
  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (element) { activity.watchesScrolling = true; return observe.call(this, element); };
})()`;

export const OPEN_ROOTS = `(() => {
  const roots = [document];
  for (const root of roots) for (const element of root.querySelectorAll('*')) if (element.shadowRoot) roots.push(element.shadowRoot);
  return roots.slice(1);
})()`;

export interface Probe {
  /** Characters of visible text. */
  length: number;
  /** Of those, the ones outside links and navigation. */
  prose: number;
  pending: number;
  loading: boolean;
}

export const PROBE = `(() => {
  const sum = (elements) => [...elements].reduce((total, element) => total + (element.innerText?.length ?? 0), 0);
  const shown = ${OPEN_ROOTS}.flatMap((root) => [...root.children]).filter((element) => element.localName !== 'style');
  const length = sum(document.body ? [document.body, ...shown] : []);
  const prose = length - sum(document.querySelectorAll('nav, footer, a:not(nav a, footer a)'));
  return { length, prose, pending: window.__webtrawlPending ?? 0, loading: document.readyState === 'loading' };
})()`;

/** What each mark of `MARK_STYLES` stands for. As rules, they are weighed like the page's own, so tabs and folds stay. */
const COMPUTED_RULES = Object.entries({
  none: 'display:none',
  hidden: 'visibility:hidden',
  visible: 'visibility:visible',
  clear: 'opacity:0',
  tiny: 'font-size:0',
  sized: 'font-size:16px',
  struck: 'text-decoration:line-through',
})
  .map(([mark, declaration]) => `[computed-style~=${mark}]{${declaration}}`)
  .join('');

/**
 * Marks the elements that the computed style hides or strikes, since the HTML does not carry its linked sheets. A long
 * hidden box beside a shown one of its class is a tab or a slide, and is left unmarked.
 */
const MARK_STYLES = `(() => {
  const marked = [];
  const pending = [[document.body, false, false]];
  while (document.body && pending.length > 0) {
    const [parent, wasHidden, wasTiny] = pending.pop();
    const children = [...parent.children, ...(parent.shadowRoot?.children ?? [])]
      .filter((element) => element instanceof HTMLElement && !/^(?:script|style|template|link|meta|rp|source)$/.test(element.localName))
      .map((element) => [element, getComputedStyle(element)]);
    const shown = new Set(children.flatMap(([element, style]) => (style.display === 'none' ? [] : [...element.classList])));
    for (const [element, style] of children) {
      const [isHidden, isTiny] = [style.visibility !== 'visible', parseFloat(style.fontSize) <= 1];
      const isStill = style.animationName === 'none' && style.transform === 'none' && !/[1-9]/.test(style.transitionDuration);
      const isPanel = style.display === 'none' && shown.has(element.classList[0]) && element.textContent.trim().length > 120;
      const marks = [
        style.display === 'none' && !isPanel && 'none',
        isHidden !== wasHidden && (isHidden ? isStill && 'hidden' : 'visible'),
        isTiny !== wasTiny && (isTiny ? 'tiny' : 'sized'),
        style.opacity === '0' && isStill && 'clear',
        style.textDecorationLine.includes('line-through') && 'struck',
      ].filter(Boolean);
      if (marks.length > 0) marked.push([element, marks.join(' ')]);
      pending.push([element, isHidden, isTiny]);
    }
  }
  for (const [element, marks] of marked) element.setAttribute('computed-style', marks);
  return marked.length > 0 ? '<style>${COMPUTED_RULES}</style>' : '';
})()`;

/**
 * The page as HTML, with open shadow roots as declarative templates. `noscript` goes, since scripts have run. A
 * frame with no address to fetch is replaced by its content.
 */
export function serialise(maxLength: number): string {
  return `(() => {
    for (const element of document.querySelectorAll('noscript')) element.remove();
    for (const frame of document.querySelectorAll('iframe')) {
      const inner = frame.contentDocument;
      if (!inner?.URL.startsWith('about:') && inner?.URL !== document.URL) continue;
      if (frame.offsetHeight < 50 || !inner.body?.innerText.trim()) continue;
      for (const element of inner.querySelectorAll('script, noscript')) element.remove();
      for (const element of inner.body.querySelectorAll('*')) if (inner.defaultView.getComputedStyle(element).display === 'none') element.hidden = true;
      for (const element of inner.querySelectorAll('style, link')) element.remove();
      const box = document.createElement('div');
      box.append(...inner.body.childNodes);
      frame.replaceWith(box);
    }
    const rules = ${MARK_STYLES};
    const root = document.documentElement;
    const inside = root.getHTML?.({ shadowRoots: ${OPEN_ROOTS} }) ?? root.innerHTML;
    return ('<!doctype html>' + root.cloneNode().outerHTML.replace(/<\\/html>$/, '') + rules + inside).slice(0, ${maxLength});
  })()`;
}
