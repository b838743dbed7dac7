import { Places } from './place.js';

const TEXT = `# A sample

## First part

A paragraph with *emphasis*, \`code\` and [a link](https://sample.invalid/), as most texts have.

\`term()\`

- What the term means

\`\`\`
some code
\`\`\`
`;

/** Links to places in a small page. The first link compiles many patterns, so a command makes it while it waits for a thread. */
export function warmPlaces(): void {
  const start = TEXT.indexOf('`term');
  const definitions = [{ start, termEnd: TEXT.indexOf('\n', start), end: TEXT.length }];
  const anchors = [{ id: 'first-part', index: TEXT.indexOf('## ') }];
  const places = new Places({
    url: 'https://sample.invalid/',
    title: '',
    text: TEXT,
    isMarkdown: true,
    anchors,
    definitions,
  });
  places.linkTo(start);
  places.quoteAt(TEXT.indexOf('paragraph'));
}
