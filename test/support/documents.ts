// Small documents, spelt out so that a test shows what is in them.
import { posix } from 'node:path';
import { constants, deflateRawSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';

export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** Drawing commands for `text` with its baseline `y` points from the top. Fonts: Body, Bold, Mono. */
export function pdfText(text, x, y, { size = 10, font = 'Body' } = {}) {
  return `BT /${font} ${size} Tf ${x} ${792 - y} Td (${text.replace(/[\\()]/g, '\\$&')}) Tj ET`;
}

/** Drawing commands for a picture that fills the page. */
export const PDF_SCAN = 'q 612 0 0 792 0 0 cm /Picture Do Q';

/**
 * A PDF with one list of drawing commands for each page. `bookmarks` are `{ title, page, y }`;
 * `trailer` and each of the `…Entries` are added to those dictionaries, and `objects` follow the file's own.
 */
export function makePdf(
  pages,
  {
    bookmarks = [],
    title = '',
    pageEntries = '',
    streamEntries = '',
    trailer = '',
    catalogEntries = '',
    resourceEntries = '',
    fontEntries = '',
    formEntries = '',
    objects: extraObjects = [],
  } = {},
) {
  const stream = (entries, data) => `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  const font = (name) => `<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`;
  const japanese = `<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font
    /Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
    /FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>>>]>>`;
  const page = (index) => `${7 + index * 2} 0 R`;
  const bookmark = (index) => `${7 + pages.length * 2 + index} 0 R`;
  const objects = [
    `<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R${catalogEntries}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => page(index)).join(' ')}]>>`,
    bookmarks.length > 0 ? `<</First ${bookmark(0)}>>` : '<<>>',
    `<</Title(${title})>>`,
    `<</Font<</Body${font('Helvetica')}/Bold${font('Helvetica-Bold')}/Mono${font('Courier')}/Japanese${japanese}${fontEntries}>>/XObject<</Picture 6 0 R${formEntries}>>${resourceEntries}>>`,
    stream('/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8', 'x'),
    ...pages.flatMap((commands, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources 5 0 R/Contents ${8 + index * 2} 0 R${pageEntries}>>`,
      stream(streamEntries, commands.join('\n')),
    ]),
    ...bookmarks.map((entry, index) => {
      const next = index + 1 < bookmarks.length ? `/Next ${bookmark(index + 1)}` : '';
      return `<</Title(${entry.title})/Parent 3 0 R/Dest[${page(entry.page - 1)}/XYZ 0 ${792 - entry.y} 0]${next}>>`;
    }),
    ...extraObjects,
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R/Info 4 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;

/** The ids are rId1, rId2 and so on. */
function relationships(...targets) {
  const entries = targets.map(
    ([type, target], index) => `<Relationship Id="rId${index + 1}" Type="${RELATION}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join('')}</Relationships>`;
}

function officeFile(main, type, parts, level = 6) {
  const override = `<Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/>`;
  const files = {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">${override}</Types>`,
    '_rels/.rels': relationships(['officeDocument', main]),
    ...parts,
  };
  const entries = Object.entries(files).map(([name, part]) => [name, typeof part === 'string' ? strToU8(part) : part]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level }));
}

/** The parts and the relationships file for `related`, a list of `[type, target, xml]`. A hyperlink has no XML. */
function relatedParts(folder, name, related) {
  const parts = related.filter(([, , xml]) => xml).map(([, target, xml]) => [posix.join(folder, target), xml]);
  return { [`${folder}/_rels/${name}.rels`]: relationships(...related), ...Object.fromEntries(parts) };
}

/** A Word file from the XML of its body. */
export function docxFrom(body, related = []) {
  const namespaces = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" xmlns:r="${RELATION}"`;
  return officeFile('word/document.xml', 'wordprocessingml.document', {
    'word/document.xml': `<w:document ${namespaces}><w:body>${body}</w:body></w:document>`,
    ...relatedParts('word', 'document.xml', related),
  });
}

/** A heading, then paragraphs. */
export function makeDocx(heading, ...paragraphs) {
  const paragraph = (text, style = '') => `<w:p>${style}<w:r><w:t>${text}</w:t></w:r></w:p>`;
  const body =
    paragraph(heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>') +
    paragraphs.map((text) => paragraph(text)).join('');
  const styles = `<w:styles><w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/></w:style></w:styles>`;
  return docxFrom(body, [['styles', 'styles.xml', styles]]);
}

/** A workbook. Each sheet is `{ name, xml, state, related }`, where `xml` is the content of its root element. */
export function xlsxFrom(sheets, related = []) {
  const namespaces = `xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${RELATION}"`;
  const list = sheets.map(
    ({ name = 'Sheet1', state = 'visible' }, index) =>
      `<sheet name="${name}" state="${state}" r:id="rId${index + 1}"/>`,
  );
  const parts = sheets.map(({ xml }, index) => [
    'worksheet',
    `worksheets/sheet${index}.xml`,
    xml && `<worksheet ${namespaces}>${xml}</worksheet>`,
  ]);
  return officeFile('xl/workbook.xml', 'spreadsheetml.sheet', {
    'xl/workbook.xml': `<workbook ${namespaces}><sheets>${list.join('')}</sheets></workbook>`,
    ...relatedParts('xl', 'workbook.xml', [...parts, ...related]),
    ...Object.assign(
      {},
      ...sheets.map((sheet, index) => relatedParts('xl/worksheets', `sheet${index}.xml`, sheet.related ?? [])),
    ),
  });
}

/** The `sheetData` for rows of strings and numbers. */
export function sheetData(rows) {
  const cell = (value, place) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (values, index) =>
    `<row r="${index + 1}">${values.map((value, column) => cell(value, String.fromCharCode(65 + column) + (index + 1))).join('')}</row>`;
  return `<sheetData>${rows.map(row).join('')}</sheetData>`;
}

/** `sheets` maps a name to rows of strings and numbers. */
export function makeXlsx(sheets) {
  return xlsxFrom(Object.entries(sheets).map(([name, rows]) => ({ name, xml: sheetData(rows) })));
}

/** A deck. Each slide is `{ shapes, attributes, related }`. */
export function pptxFrom(slides) {
  const namespaces = `xmlns:p="${SCHEMAS}/presentationml/2006/main" xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:r="${RELATION}"`;
  const list = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="rId${index + 1}"/>`);
  const parts = slides.map(({ shapes, attributes = '' }, index) => [
    'slide',
    `slides/slide${index}.xml`,
    `<p:sld ${namespaces} ${attributes}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`,
  ]);
  return officeFile('ppt/presentation.xml', 'presentationml.presentation', {
    'ppt/presentation.xml': `<p:presentation ${namespaces}><p:sldIdLst>${list.join('')}</p:sldIdLst></p:presentation>`,
    ...relatedParts('ppt', 'presentation.xml', parts),
    ...Object.assign(
      {},
      ...slides.map((slide, index) => relatedParts('ppt/slides', `slide${index}.xml`, slide.related ?? [])),
    ),
  });
}

/** One slide. */
export function makePptx(title, text) {
  const shape = (type, words) =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${words}</a:t></a:r></a:p></p:txBody></p:sp>`;
  return pptxFrom([{ shapes: shape('title', title) + shape('body', text) }]);
}

function deflatedGigabyte() {
  const megabyte = deflateRawSync(Buffer.alloc(1e6, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([...Array(1000).fill(megabyte), deflateRawSync('')]);
}

/** A PDF of about 1 MB whose one page inflates to 1 GB. */
export function makePdfBomb() {
  return makePdf([[`\x78\x9c${deflatedGigabyte().toString('latin1')}`]], { streamEntries: '/Filter/FlateDecode' });
}

/** A docx of about 1 MB whose `part` inflates to 1 GB, while both of its headers state 1 KB. */
export function makeOfficeBomb(part = 'word/document.xml') {
  const deflated = deflatedGigabyte();
  const zip = officeFile(
    'word/document.xml',
    'wordprocessingml.document',
    { 'word/document.xml': '', [part]: deflated },
    0,
  );
  // The part was stored as it is, so relabelling it as deflated is all that is left to do.
  const header = (signature, length) => {
    let at = -1;
    do at = zip.indexOf(part, at + 1);
    while (zip.toString('latin1', at - length, at - length + 4) !== signature);
    return at - length;
  };
  for (const method of [header('PK\x03\x04', 30) + 8, header('PK\x01\x02', 46) + 10]) {
    zip.writeUInt16LE(8, method);
    zip.writeUInt32LE(1000, method + 14);
  }
  return zip;
}
