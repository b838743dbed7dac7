import { CODE, PRE } from '../dom/tags.js';
import { type Element, find } from '../dom/tree.js';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang)-|brush:\s*|sourceCode\s+(?!sourceCode))([\w+#.-]+)/i;
const BARE_LANGUAGE =
  /(?:^|\s)(rust|python|javascript|js|typescript|ts|java|ruby|go|c|cpp|bash|sh|shell|sql|json|yaml|html|css|php|xml)(?:\s|$)/;
const NO_LANGUAGE =
  /^(?:none|default|text|plain|plaintext|txt|auto|undefined|nohighlight|wrap|wrapper|container|line|code)$/;

export function isLanguageName(text: string): boolean {
  return /^\S+$/.test(text) && BARE_LANGUAGE.test(text.toLowerCase());
}

function languageOn(element: Element): string | undefined {
  const stated = element.attribute('data-language') ?? element.attribute('data-lang') ?? element.attribute('language');
  if (stated) return stated;
  if (element.className === 'mermaid') return 'mermaid';
  const className = element.className.slice(0, 500);
  const named = LANGUAGE_CLASS.exec(className)?.[1];
  if (named || !(element.flags & (PRE | CODE))) return named;
  const lang = element.attribute('lang') ?? '';
  return (BARE_LANGUAGE.exec(className) ?? BARE_LANGUAGE.exec(lang))?.[1];
}

/** The language that the code block, its `code` child or a close wrapper names. */
export function detectLanguage(codeBlock: Element): string {
  const inner =
    codeBlock.descendantFlags & CODE
      ? find(codeBlock, (child) => (child.flags & CODE) !== 0 && child.size * 2 > codeBlock.size)
      : undefined;
  let language = inner && languageOn(inner);
  let outer: Element | undefined = codeBlock;
  for (let steps = 0; outer && !language && steps < 8 && outer.size < codeBlock.size * 2 + 100; steps++) {
    language = languageOn(outer);
    outer = outer.parent;
  }
  const name = language?.toLowerCase() ?? '';
  return /^[\w+#.-]{1,30}$/.test(name) && !NO_LANGUAGE.test(name) ? name : '';
}
