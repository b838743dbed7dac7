// MIME files: an e-mail message (.eml), or a web page saved with its pictures (.mht).

import PostalMime, { type Address, type Attachment, type Email } from 'postal-mime';
import { messageOf, systemCode, WebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { byteSize, dropInvisible, dropTerminalEscapes, oneLine } from '../core/text.js';
import { convertEmbedded } from '../html/embedded.js';
import { extractPage } from '../html/extract.js';
import { fencedCode } from '../markdown/escape.js';
import { findLinks } from '../markdown/links.js';
import { escapeInline } from '../markdown/spans.js';
import { asBuffer } from './inflated-size.js';
import { newPage, type Source } from './source.js';

const MAX_EMAIL_BYTES = 50_000_000;
const MAX_FIELD_LENGTH = 300;

async function parse(bytes: Uint8Array): Promise<Email> {
  const tooLarge = (fault: string, quote?: string): WebError =>
    new WebError('too_large', `This e-mail or mht file ${fault}. Read its source with \`raw: true\`.`, { quote });
  if (bytes.length > MAX_EMAIL_BYTES) throw tooLarge(`is over the limit of ${byteSize(MAX_EMAIL_BYTES)}`);
  // A byte order mark or blank line before the headers would make them part of the body.
  const start = asBuffer(bytes).toString('latin1', 0, 1024).search(/[!-~]/);
  try {
    return await PostalMime.parse(bytes.subarray(start));
  } catch (error) {
    const quote = oneLine(messageOf(error), 120);
    if (systemCode(error)?.startsWith('EMAX')) throw tooLarge('has too many parts or headers', quote);
    throw new WebError('bad_response', 'This e-mail or mht file is broken. Read its source with `raw: true`.', {
      quote,
    });
  }
}

function writeAddress({ name, address, group }: Address): string {
  if (group) return `${name}: ${group.map(writeAddress).join(', ')}`;
  return name && address ? `${name} (${address})` : name || address;
}

function writeAttachment({ filename, mimeType, content }: Attachment): string {
  const size = byteSize(typeof content === 'string' ? content.length : content.byteLength);
  return `- ${escapeInline(oneLine(`${filename || 'Unnamed'} (${mimeType}, ${size})`))}`;
}

function readBody({ html, text = '' }: Email, url: string): Pick<Page, 'text' | 'links'> {
  const converted = html ? convertEmbedded(dropTerminalEscapes(html)) : undefined;
  if (converted?.text) return converted;
  const plain = dropInvisible(dropTerminalEscapes(text).replace(/\r\n?/g, '\n')).trimEnd();
  // The fence keeps a plain body's line ends, and keeps its # and * from being read as Markdown.
  return { text: plain && fencedCode(plain), links: findLinks(plain, url) };
}

function readMessage(email: Email, url: string): Page {
  const { from, to, cc, bcc, replyTo, attachments } = email;
  const title = oneLine(email.subject ?? '', MAX_FIELD_LENGTH);
  const people = { From: from && [from], To: to, Cc: cc, Bcc: bcc, 'Reply-To': replyTo };
  const headers = Object.entries(people)
    .map(([name, addresses]) => [name, addresses?.map(writeAddress).join(', ')])
    .concat([['Date', header(email, 'date')]])
    .flatMap(([name, value]) => (value ? `${name}: ${escapeInline(oneLine(value))}` : []));
  const body = readBody(email, url);
  const listed = attachments.length > 0 && `## Attachments\n\n${attachments.map(writeAttachment).join('\n')}`;
  const subject = title && `# ${escapeInline(oneLine(email.subject ?? ''))}`;
  const text = [subject, headers.join('\n'), body.text, listed].filter(Boolean).join('\n\n');
  const notices = [
    ...(listed ? [notice('objects_omitted', 'The attachments are listed, but their content is not read.')] : []),
    ...(body.text ? [] : [notice('empty', 'This message has no text beside its headers.')]),
  ];
  const metadata = { author: from && oneLine(from.name || writeAddress(from), MAX_FIELD_LENGTH) };
  return newPage(url, 'email', { title, metadata, text, isMarkdown: true, links: body.links, notices });
}

function header({ headers }: Email, name: string): string | undefined {
  return headers.find(({ key }) => key === name)?.value;
}

/** Only what the saved page says is kept: its redirects, scripts and style sheets must start no requests. */
function readSavedPage(email: Email, html: string, url: string, { view }: ConvertOptions): Page {
  const savedFrom = header(email, 'snapshot-content-location') ?? header(email, 'content-location') ?? '';
  const options = { url: /^https?:/i.test(savedFrom) ? savedFrom : '', wholePage: view !== 'main' };
  const { title, metadata, text, anchors, definitions, links, omittedLength, notices } = extractPage(html, options);
  if (!text)
    throw new WebError('unsupported', 'No text was found in this saved web page (mht). Fetch the page itself.');
  return newPage(url, 'mht', {
    title,
    metadata: { ...metadata, canonical: undefined },
    text,
    isMarkdown: true,
    anchors,
    definitions,
    links,
    omittedLength,
    notices: notices.filter(({ code }) => code === 'content_omitted'),
  });
}

export async function convertEmail({ url, bytes }: Source, options: ConvertOptions): Promise<Page> {
  const email = await parse(bytes);
  const isSavedPage = !email.to && !email.from?.address?.includes('@');
  return isSavedPage && email.html ? readSavedPage(email, email.html, url, options) : readMessage(email, url);
}
