import { oneLine } from '../../core/text.js';
import { escapeInline } from '../../markdown/spans.js';
import type { OfficeText, PartContext } from './context.js';
import { readGraphic, readTextBody, shapeProperties, withShapeLink } from './drawing.js';
import { flattenBlocks, joinBlocks } from './lists.js';
import type { Part } from './package.js';
import { type Box, sortForReading } from './reading-order.js';
import { child, children, descendants, isTrue, textBelow, type XmlElement } from './xml.js';

interface SlideContext extends PartContext {
  layout?: Part;
  master?: Part;
}

const TITLE_PLACEHOLDER = /^(?:title|ctrTitle)$/;
/** Placeholders in the margins, which take no bullets from the master. */
const MARGIN_PLACEHOLDER = /^(?:dt|ftr|hdr|sldNum)$/;
/** The position given to a shape that states none, which sorts it after the placed shapes. */
const UNPLACED: Box = { x: 0, y: Number.MAX_SAFE_INTEGER, width: 0, height: 0 };

function placeholder(shape: XmlElement): { type: string; index: string } | undefined {
  const attributes = child(shape.children[0], 'nvPr', 'ph')?.attributes;
  return attributes && { type: attributes.type ?? 'body', index: attributes.idx ?? '0' };
}

function shapeTree(part: Part | undefined): XmlElement | undefined {
  return child(part?.root, 'cSld', 'spTree');
}

/** The placeholders of the layout and the master that a shape inherits its position and bullets from. */
function findInherited(shape: XmlElement, { layout, master }: SlideContext): XmlElement[] {
  const own = placeholder(shape);
  if (!own) return [];
  const masterType = MARGIN_PLACEHOLDER.test(own.type) ? own.type : 'body';
  const inLayout = children(shapeTree(layout), 'sp');
  return [
    inLayout.find((each) => own.index !== '0' && placeholder(each)?.index === own.index) ??
      inLayout.find((each) => placeholder(each)?.type === own.type),
    children(shapeTree(master), 'sp').find((each) => placeholder(each)?.type === masterType),
  ].filter((each) => each !== undefined);
}

function readBox(shape: XmlElement): Box | undefined {
  const transform = child(child(shape, 'spPr') ?? child(shape, 'grpSpPr') ?? shape, 'xfrm');
  const { x, y } = child(transform, 'off')?.attributes ?? {};
  const { cx, cy } = child(transform, 'ext')?.attributes ?? {};
  const box = { x: Number(x), y: Number(y), width: Number(cx), height: Number(cy) };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

function readShape(shape: XmlElement, inherited: XmlElement[], context: SlideContext): string[] {
  if (shape.name === 'grpSp') return readShapes(shape.children, context);
  if (/^(?:pic|graphicFrame|contentPart)$/.test(shape.name)) return readGraphic(shape, context);
  const type = placeholder(shape)?.type;
  if (shape.name !== 'sp' || type === 'sldNum') return [];
  const listStyles = inherited.map((each) => child(each, 'txBody', 'lstStyle'));
  if (type === 'body' || type === 'obj') listStyles.push(child(context.master?.root, 'txStyles', 'bodyStyle'));
  const text = joinBlocks(readTextBody(child(shape, 'txBody'), context, listStyles));
  if (!text && child(shape, 'spPr', 'blipFill')) return readGraphic(shape, context);
  return [withShapeLink(text, shape, context)];
}

function isHidden(shape: XmlElement): boolean {
  return isTrue(shapeProperties(shape)?.attributes.hidden);
}

/** The file lists shapes from back to front, so they are sorted by position. A group is read as one shape. */
function readShapes(shapes: XmlElement[], context: SlideContext): string[] {
  const placed = shapes.flatMap((shape) => {
    if (isHidden(shape)) {
      if (textBelow(shape)) context.omissions.add('hidden_text_omitted');
      return [];
    }
    const inherited = findInherited(shape, context);
    const blocks = readShape(shape, inherited, context).filter(Boolean);
    return blocks.length > 0 ? [{ ...([shape, ...inherited].map(readBox).find(Boolean) ?? UNPLACED), blocks }] : [];
  });
  return sortForReading(placed).flatMap(({ blocks }) => blocks);
}

function readSpeakerNotes(context: PartContext): string {
  const part = context.part.related('notesSlide');
  if (!part) return '';
  const blocks = descendants(shapeTree(part), 'sp')
    .filter((shape) => (placeholder(shape)?.type ?? 'body') === 'body')
    .flatMap((shape) => readTextBody(child(shape, 'txBody'), { ...context, part }));
  return blocks.length > 0 ? `Notes: ${flattenBlocks(blocks, '\n')}`.replace(/^/gm, '> ') : '';
}

function readComments({ part }: PartContext, authors: Map<string | undefined, string | undefined>): string[] {
  return descendants(part.related('comments')?.root, 'cm')
    .flatMap((comment) => [comment, ...descendants(comment, 'reply')])
    .map((comment) => {
      const text = child(comment, 'text')?.text ?? children(child(comment, 'txBody'), 'p').map(textBelow).join(' ');
      const author = authors.get(comment.attributes.authorId);
      return `> ${escapeInline(oneLine(`Comment${author ? ` by ${author}` : ''}: ${text}`))}`;
    });
}

/** Fixed text that a slide shows from its layout and master, such as "Confidential". */
function readTemplateTexts(context: SlideContext): string[] {
  const showsInherited = (part: Part | undefined): boolean => isTrue(part?.root?.attributes.showMasterSp ?? '1');
  if (!showsInherited(context.part)) return [];
  const parts = [context.layout, showsInherited(context.layout) ? context.master : undefined].filter((part) => !!part);
  return parts.flatMap((part) =>
    descendants(shapeTree(part), 'sp')
      .filter((shape) => !placeholder(shape) && !isHidden(shape) && descendants(shape, 'r').length > 0)
      .map((shape) => flattenBlocks(readTextBody(child(shape, 'txBody'), { ...context, part }), ' ')),
  );
}

/** Each slide under a heading such as "Slide 2: Costs", then its notes and comments. */
export function readPptx(presentation: PartContext): OfficeText {
  const authorList = presentation.part.related('authors') ?? presentation.part.related('commentAuthors');
  const authors = new Map(authorList?.root?.children.map(({ attributes }) => [attributes.id, attributes.name]));
  let firstTitle = '';
  const writtenTemplateTexts = new Set(['']);
  const blocks = children(child(presentation.part.root, 'sldIdLst'), 'sldId').flatMap(({ attributes }, index) => {
    const heading = `## Slide ${index + 1}`;
    const part = presentation.part.follow(attributes.relationshipId);
    if (!part) return [heading, presentation.omissions.markMissing('slide')];
    const layout = part.related('slideLayout');
    const context = { ...presentation, part, layout, master: layout?.related('slideMaster') };
    const shapes = shapeTree(part)?.children ?? [];
    const titleShape = shapes.find(
      (shape) => TITLE_PLACEHOLDER.test(placeholder(shape)?.type ?? '') && !isHidden(shape),
    );
    const titleBody = child(titleShape, 'txBody');
    const title = readTextBody(titleBody, context)
      .map(({ text }) => text.replaceAll('\n', ' '))
      .join(' ')
      .replace(/\*\*|(?<=^\d+)\\/g, '');
    const titleParts = descendants(titleBody, 't', 'br', 'pPr').map(({ name, text }) => (name === 't' ? text : ' '));
    firstTitle ||= oneLine(titleParts.join(''), 300);
    const templateTexts = [...new Set(readTemplateTexts(context))].filter((text) => !writtenTemplateTexts.has(text));
    for (const text of templateTexts) writtenTemplateTexts.add(text);
    const isShown = isTrue(part.root?.attributes.show ?? '1');
    const bodyShapes = shapes.filter((shape) => shape !== titleShape);
    return [
      heading + (isShown ? '' : ' (hidden)') + (title && `: ${title}`),
      ...readShapes(bodyShapes, context),
      ...templateTexts.map((text) => `Slide template: ${text}`),
      readSpeakerNotes(context),
      ...readComments(context, authors),
    ];
  });
  return { blocks, title: firstTitle };
}
