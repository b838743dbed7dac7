/** A reStructuredText title: a line with a row of one mark below it, and perhaps above. */
const RST_TITLE = /^(?:([=~^"'#*+-])\1{2,}\n)? {0,3}(\S.{0,200})\n(([=~^"'#*+-])\4{2,})[ \t]*$/gm;

/** The rest of reStructuredText reads well enough as it is, but a row of `~` would open a code block in Markdown. */
export function withMarkdownHeadings(text: string): string {
  const styles: string[] = [];
  return text.replace(/\r\n?/g, '\n').replace(RST_TITLE, (whole, above = '', title: string, row: string, mark) => {
    if (row.length < Math.min(title.trim().length, 4)) return whole;
    if (!styles.includes(above + mark)) styles.push(above + mark);
    return `${'#'.repeat(Math.min(6, styles.indexOf(above + mark) + 1))} ${title.trim()}`;
  });
}
