import { align, groupEdits } from './align.js';

/** A URL, a word or number, or any other character, each with the space after it. Chinese and Japanese go by character. */
const TOKEN =
  /(?:https?:\/\/[^\s<>()[\]"'`]+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}_]|(?<=\d)[.,](?=\d)){1,200}|\S)\s*|\s+/gu;
const CONTEXT_TOKENS = 7;
const MAX_WORD_EDITS = 1000;

/**
 * The changed words as `[-old-]{+new+}`, with a few words around them, or undefined if the texts have too little in
 * common for that to be easier to read than both. `keyOf` gives the form in which words are compared.
 */
export function changedWords(before: string, after: string, keyOf: (text: string) => string): string | undefined {
  const [olds = [], news = []] = [before, after].map((text): string[] => text.match(TOKEN) ?? []);
  const keys = (tokens: string[]): string[] => tokens.map((token) => keyOf(token.trimEnd()));
  const edits = align(keys(olds), keys(news), { maxEditLength: MAX_WORD_EDITS });
  if (!edits?.length) return undefined;
  const changed = edits.reduce(
    (sum, { removed, added }) => sum + removed.end - removed.start + added.end - added.start,
    0,
  );
  const kept = (olds.length + news.length - changed) / 2;
  if (kept < Math.min(olds.length, news.length) / 2) return undefined;

  let text = '';
  let at = 0;
  const unchanged = (end: number, lead: number, tail: number): string =>
    end - at <= lead + tail + 2
      ? news.slice(at, end).join('')
      : `${news.slice(at, at + lead).join('')}… ${news.slice(end - tail, end).join('')}`;
  for (const group of groupEdits(edits, 1)) {
    const [first, last] = [group[0], group.at(-1)];
    if (!first || !last) continue;
    const removed = olds.slice(first.removed.start, last.removed.end).join('');
    const added = news.slice(first.added.start, last.added.end).join('');
    text += unchanged(first.added.start, text ? CONTEXT_TOKENS : 0, CONTEXT_TOKENS);
    text += `${removed && `[-${removed.trimEnd()}-]`}${added && `{+${added.trimEnd()}+}`}`;
    if (/\s/.test((added || removed).slice(-1))) text += ' ';
    at = last.added.end;
  }
  return (text + unchanged(news.length, CONTEXT_TOKENS, 0)).trimEnd().replace(/\r?\n/g, ' ');
}
