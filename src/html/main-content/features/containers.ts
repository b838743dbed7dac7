import { groupBy } from '../../../core/collections.js';
import type { Element } from '../../dom/tree.js';
import { mix, type Name, NameTable, regionsOf } from './names.js';

/** An element that holds text, reduced to what the model reads. */
export class Container {
  /** The root is its own parent. */
  readonly parent: Container;
  /** The nearest ancestor that holds more blocks than this container, or else the root. */
  enclosing: Container = this;
  /** Its place in `ContainerTree.enclosing`, or -1 if it encloses nothing. */
  index = -1;
  readonly depth: number;
  /** It holds the rows `[first, end)`. */
  end: number;
  /** A bit for each kind of region that it is. */
  readonly regions: number;
  /** `styleHash` is equal for elements of one tag and style; `pathHash` also needs a like parent and equal depth. */
  readonly styleHash: number;
  readonly pathHash: number;
  readonly descendantFlags: number;
  readonly elements: number;
  readonly images: number;
  /** How many children of its parent have its style. */
  similarSiblings = 1;
  /** The lexicon's scores, in percent, for the names of this container and its ancestors. Set by `applyLexicon`. */
  nearestWorst = 0;
  nearestBest = 0;
  worst = 0;
  best = 0;
  worstLift = 0;
  totalLift = 0;
  recentLift = 0;
  recentScore = 0;

  constructor(
    element: Element,
    parent: Container | undefined,
    readonly first: number,
    classes: Name,
    readonly name: Name,
  ) {
    const { tag } = element;
    this.parent = parent ?? this;
    this.depth = (parent?.depth ?? 0) + 1;
    this.end = first + 1;
    this.regions = regionsOf(element, name);
    this.styleHash = mix(mix(classes.styleHash, tag.length), tag.charCodeAt(0) * 128 + tag.charCodeAt(tag.length - 1));
    this.pathHash = mix(mix(this.styleHash, parent?.styleHash ?? 0), this.depth);
    this.descendantFlags = element.descendantFlags;
    this.elements = element.elements;
    this.images = element.images;
  }
}

/** The containers of a page, outer ones first. It keeps no element, so training can hold a whole corpus. */
export class ContainerTree {
  readonly all: Container[] = [];
  /** The root, and the containers that hold more blocks than any one of their children. Only these get features. */
  readonly enclosing: Container[] = [];
  readonly #names = new NameTable();
  #elements: Element[] = [];

  get names(): Name[] {
    return this.#names.names;
  }

  /** The container of an element that holds `row`. Rows must come in order. */
  enter(element: Element, row: number): Container {
    const known = element.box >= 0 && this.#elements[element.box] === element;
    const container = known ? (this.all[element.box] as Container) : this.#add(element, row);
    container.end = row + 1;
    return container;
  }

  #add(element: Element, row: number): Container {
    const parent = element.parent && this.enter(element.parent, row);
    const classes = this.#names.classes(element);
    const container = new Container(element, parent, row, classes, this.#names.full(element, classes));
    element.box = this.all.push(container) - 1;
    this.#elements.push(element);
    return container;
  }

  /** Relates the containers to each other, once every row is entered. */
  finish(): void {
    const { all, enclosing } = this;
    this.#elements = [];
    for (let at = all.length - 1; at > 0; at--) {
      const { parent, end } = all[at] as Container;
      if (end > parent.end) parent.end = end;
    }
    const siblings: Container[] = [];
    for (const container of all) {
      const { parent } = container;
      const isOnlyChild = parent.first === container.first && parent.end === container.end;
      container.enclosing = isOnlyChild ? parent.enclosing : parent;
      if (container.enclosing.index < 0) container.enclosing.index = enclosing.push(container.enclosing) - 1;
      if (!isOnlyChild) siblings.push(container);
    }
    for (const alike of groupBy(siblings, ({ styleHash, parent }) => mix(styleHash, parent.index)).values())
      for (const container of alike) container.similarSiblings = alike.length;
    // An only child takes its wrapper's count of similar siblings.
    for (const container of all)
      if (container.enclosing !== container.parent) container.similarSiblings = container.parent.similarSiblings;
  }
}
