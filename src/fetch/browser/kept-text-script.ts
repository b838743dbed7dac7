// Runs inside the page, so it is text. It keeps the text that scrolling or a click takes out of the document.

/**
 * `shown()` copies the visible document as a tree of boxes. A box's `top` and `bottom` do not change with scrolling,
 * `view` is the stretch that its scroller shows, and `text` has a line for each text node.
 */
const BOXES = String.raw`
  const inert = document.implementation.createHTMLDocument();
  const isBox = (part) => typeof part !== 'string';
  const textOf = (part) => (isBox(part) ? part.text : part.trim() && part.trim().replace(/\s+/g, ' ') + '\n');
  const rowsOf = (box) => box.parts.filter((part) => isBox(part) && part.text);
  const childrenOf = (node) =>
    node.localName === 'slot' && node.assignedNodes().length > 0 ? node.assignedNodes() : (node.shadowRoot ?? node).childNodes;
  const copy = (node, offset, view) => {
    const style = getComputedStyle(node);
    const rect = node.getBoundingClientRect();
    // A list that recycles its rows parks the spare ones far above the page.
    if (style.display === 'none' || (rect.height > 0 && rect.bottom + offset < -5000)) return undefined;
    if (node.shadowRoot) activity.observe(node.shadowRoot);
    const top = rect.top + offset;
    const scrolls = node !== document.body || document.scrollingElement.scrollHeight <= innerHeight;
    const scrolled = scrolls && node !== document.scrollingElement && /auto|scroll/.test(style.overflowY) && node.scrollHeight > node.clientHeight;
    const inner = scrolled ? [top + node.scrollTop, top + node.scrollTop + node.clientHeight] : view;
    const parts = [];
    for (const child of childrenOf(node)) {
      const part = child.nodeType === Node.TEXT_NODE
        ? style.visibility === 'visible' && child.data
        : child.nodeType === Node.ELEMENT_NODE && copy(child, offset + (scrolled ? node.scrollTop : 0), inner);
      if (part) parts.push(part);
    }
    const shell = node.localName.includes('-') ? inert.createElement(style.display === 'inline' ? 'span' : 'div') : inert.importNode(node);
    const isBlock = !/inline|table-|list-item/.test(style.display) && !/^d[dt]$/.test(node.localName);
    const box = { node, shell, parts, isBlock, view: inner, text: parts.map(textOf).join(''), top, bottom: top + rect.height, left: rect.left, right: rect.right };
    const rows = rect.height === 0 ? rowsOf(box) : [];
    if (rows.length > 0) Object.assign(box, { top: rows[0].top, bottom: rows.at(-1).bottom, left: rows[0].left, right: rows.at(-1).right });
    return box;
  };
  const shown = () => (document.body && copy(document.body, scrollY, [scrollY, scrollY + innerHeight])) ?? { parts: [], text: '', view: [] };
  const build = (part) => {
    if (!isBox(part)) return part;
    const element = part.shell.cloneNode();
    for (const each of part.parts) element.append(build(each));
    return element;
  };`;

/**
 * `merge` carries over the rows that a virtual list has unmounted: those that are out of view, and whose place no row
 * has taken. It goes by place and text, not by node, since a list may recycle its nodes or make them all anew.
 */
const ROWS = `
  let appended = 0;
  const overlaps = (a, b) =>
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.bottom - a.top, b.bottom - b.top, 200) / 2 &&
    a.left < b.right && b.left < a.right;
  const byOwnText = (rows) => {
    const found = new Map();
    for (const row of rows) found.set(row.text, found.has(row.text) ? undefined : row);
    return found;
  };
  const merge = (old, now) => {
    if (old.text === now.text && !old.holdsKept) return;
    const [before, after] = [rowsOf(old), rowsOf(now)];
    const [oldTexts, newTexts] = [byOwnText(before), byOwnText(after)];
    const pairs = new Map(after.flatMap((row) => (newTexts.get(row.text) && oldTexts.get(row.text) ? [[oldTexts.get(row.text), row]] : [])));
    // A list that drops rows and leaves no gap moves the others up.
    const shifts = [...pairs].map(([was, row]) => row.top - was.top).sort((a, b) => a - b);
    const shift = shifts.length >= 3 ? shifts[shifts.length >> 1] : 0;
    const paired = new Set(pairs.values());
    const fresh = new Map(after.filter((row) => !paired.has(row)).map((row) => [row.node, row]));
    const tags = new Map();
    for (const { node } of before) tags.set(node.localName, (tags.get(node.localName) ?? 0) + 1);
    const isList = now.parts.every((part) => isBox(part) || !part.trim());
    const kept = [];
    for (const was of before) {
      if (pairs.has(was)) continue;
      const place = { ...was, top: was.top + shift, bottom: was.bottom + shift };
      const same = fresh.get(was.node);
      const heir = same && (overlaps(was, same) || overlaps(place, same)) ? same : after.find((row) => overlaps(place, row));
      const middle = (place.top + place.bottom) / 2;
      // A list may also drop a row that is still in view, under a sticky header.
      const isPassed = now.view[0] > old.view[0] && after.length > 2 && middle < (now.view[0] + now.view[1]) / 2;
      const isOutOfView = middle < now.view[0] || middle > now.view[1] || isPassed;
      if (!heir && isList && (was.isKept || (isOutOfView && tags.get(was.node.localName) > 1))) kept.push({ ...place, isKept: true });
      else if (fresh.has((heir ?? same)?.node)) {
        pairs.set(was, heir ?? same);
        fresh.delete((heir ?? same).node);
      }
    }
    for (const [was, row] of pairs) merge(was, row);
    const isLikeEarlier = ({ node }) =>
      tags.get(node.localName) >= 3 || before.some((was) => was.node.localName === node.localName && was.node.className === node.className);
    appended += [...fresh.values()].filter(isLikeEarlier).length;
    if (kept.length > 0) now.parts = [...kept, ...after].sort((a, b) => Math.round(a.top - b.top) || a.left - b.left);
    now.holdsKept = kept.length > 0 || after.some((row) => row.holdsKept);
  };
  const restoreRows = (box) => {
    if (!box.holdsKept) return;
    const rows = rowsOf(box);
    const live = rows.filter((row) => !row.isKept);
    for (const row of live) restoreRows(row);
    if (live.length === rows.length) return;
    const parent = live[0]?.node.parentNode ?? box.node.shadowRoot ?? box.node;
    const nodes = new Set(live.map((row) => row.node));
    // A spare node may still hold the text of a row that is about to come back.
    for (const { node, isKept } of rows) if (isKept && !nodes.has(node) && node.parentNode === parent) node.remove();
    for (const row of rows) parent.append(row.isKept ? build(row) : row.node);
  };`;

/**
 * `missing` finds the blocks of one copy whose text another copy lacks, each with its path from the body. A block is
 * taken whole, since two tabs' figures under shared labels would mean nothing if they were mixed.
 */
const PANELS = String.raw`
  const panels = [];
  const headings = [];
  const allText = (part) => (isBox(part) && part.holdsKept ? part.parts.map(allText).join('') : textOf(part));
  const holderOf = (tree) => {
    const places = new Map();
    allText(tree).split('\n').forEach((line, index) => (places.get(line) ?? places.set(line, []).get(line)).push(index));
    return (part) => {
      let at = -1;
      return allText(part).split('\n').every((line) => !line || (at = places.get(line)?.find((index) => index > at)) !== undefined);
    };
  };
  const missing = (box, holds, controls, path = []) => {
    const here = [...path, box];
    if (controls.at(-1) === box.node || holds(box)) return [];
    const lacking = box.parts.filter((part) => !holds(part));
    const isFrame = path.length === 0 || controls.includes(box.node);
    if (!isFrame && !(lacking.length === 1 && lacking[0].isBlock)) return [here];
    return lacking.filter(isBox).flatMap((part) => missing(part, holds, controls, here));
  };
  /** The element that now stands at a path's end, or the hidden one that holds it, and the parent to append to if there is none. */
  const locate = (path) => {
    let [parent, element] = [document.body, document.body];
    for (const [depth, box] of path.slice(1).entries()) {
      parent = element ?? parent;
      const visible = [...(element?.children ?? [])].filter((child) => child.checkVisibility());
      element = box.node.isConnected ? box.node : visible[path[depth].parts.filter(isBox).indexOf(box)];
      if (element && getComputedStyle(element).display === 'none') break;
    }
    return { parent, element };
  };
  const heading = (label) => {
    const line = document.createElement('p');
    line.appendChild(document.createElement('b')).append('After the click on “' + label + '”:');
    return line;
  };
  /** The converter labels a lone panel with the selected tab, which would be wrong for the blocks that are put into it. */
  const unlabel = (element) => {
    const panel = element?.closest('[role=tabpanel]');
    if (panel?.parentNode.querySelectorAll(':scope > [role=tabpanel]').length === 1) panel.removeAttribute('role');
  };
  const restorePanels = (tree) => {
    const holds = holderOf(tree);
    const distinct = new Map(panels.map((panel) => [allText(panel.path.at(-1)), panel]));
    const lost = [...distinct.values()].filter(({ path }) => !holds(path.at(-1))).map((panel) => ({ ...panel, ...locate(panel.path) }));
    const current = new Map(headings.filter(({ path }) => holds(path.at(-1))).map(({ path, label }) => [locate(path).element, label]));
    restoreRows(tree);
    if (lost.length === 0) return;
    for (const { path, label, parent, element } of lost) {
      const block = build(path.at(-1));
      if (block.role === 'tabpanel') block.removeAttribute('role');
      const nodes = label ? [heading(label), block] : [block];
      if (label) unlabel(element);
      if (element?.isConnected) element.before(...nodes);
      else parent.append(...nodes);
    }
    // A kept block may still be there, hidden, and what stands in its place may be the same list folded up again.
    for (const { path, label, element } of lost) {
      const { node } = path.at(-1);
      const now = !label && element?.isConnected && copy(element, scrollY, []);
      if (node.isConnected && !node.checkVisibility()) node.replaceChildren();
      else if (now && holderOf(path.at(-1))(now)) element.remove();
    }
    for (const [element, label] of current) {
      if (!element?.isConnected) continue;
      unlabel(element);
      element.before(heading(label));
    }
  };`;

/** The converter drops dialogs, which mostly ask for consent. One that a click opened becomes plain text after its control. */
const DIALOGS = `
  const dialogs = [];
  const floats = ({ node }) => node.isConnected && (node.matches('dialog, [role$=dialog], [popover]') || getComputedStyle(node).position === 'fixed');
  const floatingIn = (box) => (floats(box) ? [box] : rowsOf(box).length === 1 ? floatingIn(rowsOf(box)[0]) : []);
  /** The dialog that a path leads into or wraps, unless the control is in it too. */
  const dialogAt = (path, controls) => [...path.filter(floats), ...floatingIn(path.at(-1))].find(({ node }) => !controls.includes(node));
  const isInDialog = (path) => dialogs.some(({ box }) => path.some(({ node }) => node === box.node) || path.at(-1).text === box.text);
  const latest = (box, node) => (box.node === node ? box : rowsOf(box).reduce((found, row) => found ?? latest(row, node), undefined));
  const restoreDialogs = (tree) => {
    for (const { box, controls, label } of dialogs.toReversed()) {
      const versions = [box, latest(tree, box.node)].filter(Boolean);
      const block = document.createElement('div');
      block.append(heading(label));
      for (const version of versions.length > 1 && holderOf(versions[1])(box) ? [versions[1]] : versions) block.append(...version.parts.map(build));
      for (const element of block.querySelectorAll('div, section, dialog, header, footer')) {
        for (const name of element.getAttributeNames()) element.removeAttribute(name);
        if (element.localName === 'dialog') element.replaceWith(...element.childNodes);
      }
      box.node.remove();
      const control = controls.findLast((node) => node.isConnected && node.nodeType === Node.ELEMENT_NODE && node.closest('body *') && !node.closest('p *, a, button, nav, header, footer, table *'));
      const main = document.querySelector('main, [role=main]') ?? document.body;
      if (!control || !main.contains(control)) main.append(block);
      else if (control.matches('p, table')) control.after(block);
      else control.insertBefore(block, controls.find((node) => node.parentNode === control)?.nextSibling ?? null);
    }
    // A modal dialog hides the rest of the page from screen readers.
    if (dialogs.length > 0) for (const element of document.querySelectorAll('body > [aria-hidden]')) element.removeAttribute('aria-hidden');
  };`;

/** An expression for the page's one keeper, which is made on first use. */
export const KEEPER = `(window.__webtrawlKeeper ??= (() => {
  const activity = window.__webtrawlActivity;
  ${BOXES}
  ${ROWS}
  ${PANELS}
  ${DIALOGS}
  let [tree, recordedAt, pressed] = [];
  const record = (isForced) => {
    if (tree && !isForced && recordedAt === activity.changes) return;
    const now = shown();
    if (tree) merge(tree, now);
    [tree, recordedAt] = [now, activity.changes];
  };
  return {
    /** Notes what the page shows now. Gives how many rows its lists have gained so far. */
    record() {
      record(false);
      return appended;
    },
    /** Call before pressing an element. */
    beforePress(element) {
      record(true);
      const controls = [];
      for (let node = element; node; node = node.assignedSlot ?? node.parentNode ?? node.host) controls.unshift(node);
      pressed = { tree, controls };
    },
    /** Keeps what the press took away, under the label of the click before. Gives whether it showed new text. */
    afterPress({ keeps, continuesList, earlierLabel, label }) {
      if (!pressed) return true;
      if (!continuesList) tree = undefined;
      record(true);
      const [had, has] = [holderOf(pressed.tree), holderOf(tree)];
      // With no label to set them apart, a list's earlier rows go back in front of the rows that replaced them.
      const lost = keeps ? missing(pressed.tree, has, pressed.controls) : [];
      const gained = missing(tree, had, pressed.controls);
      const isItems = (path) => rowsOf(path.at(-1)).filter((row) => !has(row)).length > Math.max(1, rowsOf(path.at(-1)).length / 3);
      for (const path of lost) if (continuesList ? isItems(path) : !isInDialog(path)) panels.push({ path, label: earlierLabel });
      for (const path of label ? gained : []) {
        const box = dialogAt(path, pressed.controls);
        if (box && !dialogs.some((known) => known.box === box)) dialogs.push({ box, controls: pressed.controls, label });
        else if (!box && lost.length > 0) headings.push({ path, label });
      }
      return gained.length > 0;
    },
    /** Puts all that was kept back into the document. The page's scripts must not run between this and reading it. */
    restore() {
      if (!tree?.holdsKept && panels.length + dialogs.length === 0) return;
      record(true);
      restorePanels(tree);
      restoreDialogs(tree);
    },
  };
})())`;

export const RESTORE_KEPT = 'window.__webtrawlKeeper?.restore()';
