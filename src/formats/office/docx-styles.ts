import type { SpanStyle } from '../../markdown/spans.js';
import { child, children, isTrue, readFlag, value, type XmlElement } from './xml.js';

const MAX_INHERITANCE = 20;
/** In half-points. Text moved this far off its line reads as raised or lowered. */
const MIN_SCRIPT_SHIFT = 5;

/** Property elements (`pPr` or `rPr`), nearest first. */
export type Cascade = (XmlElement | undefined)[];

interface RunFormat extends SpanStyle {
  isHidden: boolean;
  font?: string;
}

/** The nearest element that states the property at `path`. */
export function inherited(cascade: Cascade, ...path: string[]): XmlElement | undefined {
  return cascade.map((properties) => child(properties, ...path)).find(Boolean);
}

export function readRunFormat(cascade: Cascade): RunFormat {
  const isOn = (name: string): boolean =>
    cascade.map((each) => readFlag(each, name)).find((on) => on !== undefined) ?? false;
  const alignment = value(inherited(cascade, 'vertAlign'));
  const shift = Number(value(cascade[0], 'position'));
  const isRaised = alignment === 'superscript' || shift >= MIN_SCRIPT_SHIFT;
  const isLowered = alignment === 'subscript' || shift <= -MIN_SCRIPT_SHIFT;
  const fonts = inherited(cascade, 'rFonts')?.attributes;
  return {
    emphasis: isOn('b') ? '**' : isOn('i') ? '*' : undefined,
    isStruck: isOn('strike') || isOn('dstrike'),
    script: isRaised ? 'sup' : isLowered ? 'sub' : undefined,
    isHidden: isOn('vanish'),
    font: fonts?.ascii ?? fonts?.hAnsi,
  };
}

export class DocxStyles {
  readonly #byId: Map<string | undefined, XmlElement>;
  readonly defaultParagraph: string | undefined;

  constructor(root: XmlElement | undefined) {
    const styles = children(root, 'style');
    this.#byId = new Map(styles.map((style) => [style.attributes.styleId ?? '', style]));
    const usual = styles.find(({ attributes }) => attributes.type === 'paragraph' && isTrue(attributes.default));
    this.defaultParagraph = usual?.attributes.styleId;
  }

  /** A style, then those that it is based on. */
  chain(id: string | undefined): XmlElement[] {
    const chain: XmlElement[] = [];
    let style = this.#byId.get(id);
    while (style && chain.length < MAX_INHERITANCE) {
      chain.push(style);
      style = this.#byId.get(value(style, 'basedOn'));
    }
    return chain;
  }

  cascade(id: string | undefined, kind: 'pPr' | 'rPr'): Cascade {
    return this.chain(id).map((style) => child(style, kind));
  }

  /** The names along a style's chain, which stay English in any language. An undefined style goes by its id. */
  names(id: string | undefined): string[] {
    const names = this.chain(id).map((style) => value(style, 'name') ?? '');
    return names.length > 0 ? names : [id ?? ''];
  }
}
