// Word, Excel and PowerPoint files (Office Open XML). `package` opens the zip and `xml` parses its parts. `docx`, `xlsx`
// and `pptx` each write Markdown, and share `drawing`, `chart`, `math`, `lists` and `symbols`. What they cannot give as
// text is marked in place and collected in `Omissions` (`context`).

import { sumBy } from '../../core/collections.js';
import { messageOf, WebError } from '../../core/errors.js';
import { enforce, MAX_MARKDOWN } from '../../core/limits.js';
import { notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { dropInvisible, oneLine } from '../../core/text.js';
import { asBuffer } from '../inflated-size.js';
import { describeMarkdown } from '../markdown.js';
import { newPage, type Source } from '../source.js';
import { Omissions } from './context.js';
import { readDocx } from './docx.js';
import { openMainPart } from './package.js';
import { readPptx } from './pptx.js';
import { readXlsx } from './xlsx.js';

/** Each format's main part, and the part names that give it away even in a zip too broken to open. */
const FORMATS = [
  { format: 'docx', read: readDocx, mainPart: '/word/document.xml', hint: /word[/\\]document/i },
  { format: 'pptx', read: readPptx, mainPart: '/ppt/presentation.xml', hint: /ppt[/\\](?:presentation|slides[/\\])/i },
  { format: 'xlsx', read: readXlsx, mainPart: '/xl/workbook.xml', hint: /xl[/\\]work|workbook\.(?:xml|bin)/i },
] as const;

/** Converts docx, xlsx or pptx; undefined for any other file. `signature` is the extension that its bytes suggest. */
export async function convertOffice({ url, bytes }: Source, signature: string): Promise<Page | undefined> {
  const file = asBuffer(bytes).toString('latin1');
  const apparent = FORMATS.find(({ hint }) => hint.test(file));
  if (!apparent) return undefined;
  try {
    const part = await openMainPart(bytes, apparent.mainPart);
    // An archive of Office files holds their part names too, but has no main part of its own.
    if (!part && signature === 'zip') return undefined;
    if (!part?.bytes.length) throw new Error('The main part is missing.');
    // A deck may embed a document, so the main part's folder decides.
    const { format, read } =
      FORMATS.find(({ mainPart }) => mainPart.split('/')[1] === part.path.split('/')[1]) ?? apparent;
    const omissions = new Omissions();
    const { blocks, title } = read({ part, url, omissions });
    const length = sumBy(blocks, (block) => block.length);
    enforce(length, MAX_MARKDOWN, 'characters of Markdown');
    const text = dropInvisible(blocks.filter(Boolean).join('\n\n'));
    const notices = omissions.toNotices();
    if (!text) notices.push(notice('empty', `This ${format} file has no text.`));
    const described = describeMarkdown(text, url);
    return newPage(url, format, { ...described, title: title ?? described.title, text, isMarkdown: true, notices });
  } catch (error) {
    if (error instanceof WebError) throw error;
    const message = `This ${apparent.format} file is broken or cut short. Look for another copy.`;
    throw new WebError('bad_response', message, { quote: oneLine(messageOf(error), 120), cause: error });
  }
}
