import { escapeInline } from '../../markdown/spans.js';
import { type Cascade, type DocxStyles, inherited } from './docx-styles.js';
import { bulletLabel, formatCounter, type ListItem, listLevel, MAX_LIST_LEVEL } from './lists.js';
import { mapSymbols } from './symbols.js';
import { child, children, readFlag, value, type XmlElement } from './xml.js';

const MAX_LABEL_LENGTH = 200;

function atLevel(parent: XmlElement | undefined, name: string, level: number): XmlElement | undefined {
  return children(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);
}

/** Counts numbered paragraphs as Word does, since the file holds the rules and not the numbers. */
export class DocxNumbering {
  readonly #lists: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  readonly #styles: DocxStyles;
  /** Lists that share a definition share its counters. */
  readonly #counters = new Map<XmlElement | undefined, (number | undefined)[]>();
  readonly #usedOverrides = new Set<XmlElement>();

  constructor(root: XmlElement | undefined, styles: DocxStyles) {
    this.#lists = new Map(children(root, 'num').map((list) => [list.attributes.numId, list]));
    this.#definitions = new Map(children(root, 'abstractNum').map((each) => [each.attributes.abstractNumId, each]));
    this.#styles = styles;
  }

  /** The label of the next paragraph, if its properties put it in a list. */
  next(cascade: Cascade, styleId: string | undefined): ListItem | undefined {
    const list = this.#lists.get(value(inherited(cascade, 'numPr', 'numId')) ?? '');
    if (!list) return undefined;
    const definition = this.#findDefinition(list);
    const ofStyle = styleId ? children(definition, 'lvl').find((each) => value(each, 'pStyle') === styleId) : undefined;
    const level = listLevel(
      value(cascade[0], 'numPr', 'ilvl') ?? ofStyle?.attributes.ilvl ?? value(inherited(cascade, 'numPr', 'ilvl')),
    );
    const rules = (at: number): XmlElement | undefined =>
      child(atLevel(list, 'lvlOverride', at), 'lvl') ?? atLevel(definition, 'lvl', at);
    const restart = (at: number): XmlElement | undefined => child(atLevel(list, 'lvlOverride', at), 'startOverride');
    const start = (at: number): number => Number(value(restart(at)) ?? value(rules(at), 'start') ?? 1);

    const counters = this.#counters.get(definition) ?? [];
    this.#counters.set(definition, counters);
    const override = restart(level);
    if (override && !this.#usedOverrides.has(override)) counters[level] = undefined;
    if (override) this.#usedOverrides.add(override);
    for (let at = 0; at < level; at++) counters[at] ??= start(at);
    counters[level] = (counters[level] ?? start(level) - 1) + 1;
    for (let at = level + 1; at <= MAX_LIST_LEVEL; at++) {
      if (level < Number(value(rules(at), 'lvlRestart') ?? at)) counters[at] = undefined;
    }

    const own = rules(level);
    const template = value(own, 'lvlText')?.slice(0, MAX_LABEL_LENGTH) ?? `%${level + 1}.`;
    // A blank bullet only indents a further paragraph of the item above.
    if (/^ +$/.test(template)) return undefined;
    if (!own || value(own, 'numFmt') === 'bullet') {
      return { level, label: bulletLabel(mapSymbols(template, child(own, 'rPr', 'rFonts')?.attributes.ascii)) };
    }
    const label = template.replace(/%([1-9])/g, (_, digit) => {
      const at = Number(digit) - 1;
      return formatCounter(counters[at] ?? start(at), readFlag(own, 'isLgl') ? 'decimal' : value(rules(at), 'numFmt'));
    });
    return label.trim() ? { level, label: escapeInline(label.trim()) } : undefined;
  }

  /** A definition may only point to a list style, whose own list has the levels. */
  #findDefinition(list: XmlElement): XmlElement | undefined {
    const definition = this.#definitions.get(value(list, 'abstractNumId'));
    const linked = value(inherited(this.#styles.cascade(value(definition, 'numStyleLink'), 'pPr'), 'numPr', 'numId'));
    return linked ? this.#definitions.get(value(this.#lists.get(linked), 'abstractNumId')) : definition;
  }
}
