import { type Notice, notice } from '../../core/notice.js';
import type { Block, Run } from '../blocks/block.js';
import { ANCHOR, BLOCK, CONTROL, UNSEEN } from '../dom/tags.js';
import { type Document, descend, type Element, find, type Node, textOf } from '../dom/tree.js';
import { closest, textLength } from '../values/page-text.js';

/** A shell has at most this many characters of its own, and this many with its menus and footer. */
const MAX_SHELL_TEXT = 200;
const MAX_SHELL_TOTAL = 3000;
/** With more characters of its own than this, a page has its content, and an empty box in it is an extra. */
const MAX_PARTIAL_TEXT = 800;
const MAX_PARTIAL_LINKS = 15;

const MOUNT_ID =
  /^(?:root|app|__next|__nuxt|___gatsby|svelte|q-app|main-app|application|react-?(?:root|app)|app-?(?:root|container|mount)|mount|swagger-ui|redoc)$/i;
const LOADING = /^\W*(?:loading|searching|fetching|please wait)\b[\w\s]*(?:\.\.\.|…)?\s*$/i;
const WAITING =
  /^\W*(?:loading|please wait)|(?:enable|requires?|turn on|activate|without|need) javascript|javascript (?:is |must be )?(?:required|disabled|enabled)/i;

/** The id or class of a box that a script fills with what the visitor came for. */
const CONTENT_SLOT =
  /(?:^|[\s_-])(?:(?:search-?)?results?(?:-?(?:list|container))?|hits|listings?|(?:product|item|job|post|event|article|data)s?[_-]?(?:list|grid|table)|skeleton)(?:$|\s)/i;

const FRAME_TAGS = new Set(['nav', 'header', 'footer', 'aside']);
const FRAME_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'dialog']);

const SCRIPT_CONTENT = notice(
  'script_content',
  'The page has an empty area that its scripts seem to fill. If content is missing, `render: true` runs them.',
);

export const HIDDEN_CONTENT = notice(
  'hidden_content',
  "Nearly all of the page's text is hidden until a script shows it, and is missing here. `raw: true` gives the source.",
);
/** Hidden text is the page's content from this many characters, and this many times the page's visible text. */
const MIN_HIDDEN_TEXT = 250;
const HIDDEN_FACTOR = 3;
const OVERLAY = /modal|popup|dialog|overlay|drawer|menu|cookie|consent|gdpr|privacy/i;

/** Whether an element is in a menu, header, footer, sidebar or dialog. */
function isInPageFrame(element: Element): boolean {
  return closest(element, ({ tag, role }) => FRAME_TAGS.has(tag) || FRAME_ROLES.has(role)) !== undefined;
}

function isBoilerplate(block: Block): boolean {
  return block.linked * 2 > block.text.length || isInPageFrame(block.element);
}

/** The characters of the page outside its menus, header and footer. */
export function ownLength(blocks: Block[]): number {
  return textLength(blocks.filter((block) => !isBoilerplate(block)));
}

function isOverlay({ tag, role, id, className }: Element): boolean {
  return tag === 'dialog' || FRAME_TAGS.has(tag) || FRAME_ROLES.has(role) || OVERLAY.test(`${id} ${className}`);
}

/** The characters outside links, controls and overlays, among the children that a hidden element had. */
function hiddenLength(element: Element, children: Node[]): number {
  if (isOverlay(element) || isInPageFrame(element)) return 0;
  let length = 0;
  const count = (node: Node): boolean => {
    if (typeof node === 'string') length += node.trim().length;
    return (
      typeof node !== 'string' && !(node.flags & (UNSEEN | ANCHOR | CONTROL)) && node.tag !== 'form' && !isOverlay(node)
    );
  };
  for (const child of children) if (count(child) && typeof child !== 'string') descend(child, count);
  return length;
}

/** Whether nearly all of the page's text is hidden, for its scripts to show. */
export function hidesContent(document: Document, blocks: Block[], hidden: Map<Element, Node[]>): boolean {
  if (hidden.size === 0 || !hasScripts(document)) return false;
  let own = 0;
  for (const block of blocks) {
    if (!isBoilerplate(block)) own += block.text.length;
    if (own > MAX_PARTIAL_TEXT) return false;
  }
  let length = 0;
  for (const [element, children] of hidden) length += hiddenLength(element, children);
  return length >= Math.max(MIN_HIDDEN_TEXT, own * HIDDEN_FACTOR);
}

function isJavaScript(element: Element): boolean {
  return (
    element.tag === 'script' &&
    /^(?:$|module|(?:text|application)\/(?:java|ecma)script)/i.test(element.attribute('type') ?? '')
  );
}

/** Whether the page runs scripts that could fill it. */
export function hasScripts({ head }: Document): boolean {
  return head.some((element) => isJavaScript(element) && (element.attribute('src') || textOf(element).length > 20));
}

function hasEmptyMount({ root, byId }: Document): boolean {
  const isEmpty = (element: Element): boolean => element.size < 40 && !element.hidden;
  for (const [id, element] of byId) if (MOUNT_ID.test(id) && isEmpty(element)) return true;
  const isMount = ({ tag }: Element): boolean => /^(?:main|app-root|router-outlet|router-view|redoc)$/.test(tag);
  return find(root, (element) => element.size === 0 && isMount(element)) !== undefined;
}

/** A canvas is blank until a script draws on it, and that script may add text too. */
function isCanvas({ kind, text }: Run): boolean {
  return kind === 'embed' && text === 'canvas';
}

/** Whether the page is an SPA shell that its scripts have yet to fill. */
export function isSpaShell(document: Document, blocks: Block[]): boolean {
  if (textLength(blocks) > MAX_SHELL_TOTAL || !document.head.some(isJavaScript)) return false;
  const isWaiting = ({ text }: Block): boolean => text.length < 300 && WAITING.test(text);
  const own = textLength(blocks.filter((block) => !isWaiting(block) && !isBoilerplate(block)));
  if (own > MAX_SHELL_TEXT) return false;
  if (hasEmptyMount(document) && own < 100) return true;
  if (blocks.some(isWaiting)) return own < 60;
  const isBlank =
    textLength(blocks) < MAX_SHELL_TEXT &&
    blocks.every((block) => (block.kind === 'image' ? block.runs.every(isCanvas) : isBoilerplate(block)));
  return isBlank && hasScripts(document);
}

function isPlaceholder(element: Element): boolean {
  if (element.size > 40 || element.images > 0 || !(element.flags & BLOCK || element.tag.includes('-'))) return false;
  if (element.size > 0) return LOADING.test(textOf(element));
  if (element.tag === 'tbody' || element.attribute('aria-busy') === 'true' || MOUNT_ID.test(element.id)) return true;
  return CONTENT_SLOT.test(element.id) || CONTENT_SLOT.test(element.className);
}

/** A notice for a page that is no shell, but has little text beside a placeholder that its scripts may fill. */
export function scriptContentNotices(document: Document, blocks: Block[]): Notice[] {
  let own = 0;
  for (const block of blocks) {
    if (!isBoilerplate(block)) own += block.text.length;
    if (own > MAX_PARTIAL_TEXT) return [];
  }
  // A page of links, such as an index or a list of results, has its content too.
  const links = blocks.reduce((sum, block) => sum + (isInPageFrame(block.element) ? 0 : block.links), 0);
  if (links > MAX_PARTIAL_LINKS || !hasScripts(document)) return [];
  const placeholder = find(document.root, (element) => isPlaceholder(element) && !isInPageFrame(element));
  return placeholder ? [SCRIPT_CONTENT] : [];
}
