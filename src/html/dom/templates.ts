import { groupBy } from '../../core/collections.js';
import { type Document, descend, type Element, isBlank } from './tree.js';

function fillSlots(shadow: Element, host: Element): void {
  const content = host.children.filter((node) => node !== shadow);
  const assigned = groupBy(content, (node) => (typeof node === 'string' ? '' : (node.attribute('slot') ?? '')));
  const slots: Element[] = [];
  descend(shadow, (node) => {
    if (typeof node !== 'string' && node.tag === 'slot') slots.push(node);
    return typeof node !== 'string' && node.tag !== 'template';
  });
  for (const slot of slots) {
    const name = slot.attribute('name') ?? '';
    const nodes = assigned.get(name);
    if (nodes?.some((node) => typeof node !== 'string' || !isBlank(node))) slot.children = nodes;
    assigned.delete(name);
  }
}

function moveContent(segment: Element, target: Element): void {
  target.tag = '#streamed';
  target.flags = 0;
  target.id = '';
  target.children = segment.children;
  segment.children = [];
}

/** React streams late content as a hidden `S:n`, to replace the fallback of boundary `B:n` or the placeholder `P:n`. */
function placeStreamed(template: Element, document: Document): void {
  const [, prefix, kind, number] = /^(.{0,100})([BP]):([\da-f]+)$/.exec(template.id) ?? [];
  const segment = kind ? document.byId.get(`${prefix}S:${number}`) : undefined;
  if (!segment) return;
  const target = kind === 'B' && template.parent?.tag === '#suspense' ? template.parent : template;
  moveContent(segment, target);
}

/** Marko streams late content as a hidden `af…n`, to replace the placeholder `af…phn`. */
function placeReordered({ byId }: Document): void {
  for (const placeholder of byId.values()) {
    const match = placeholder.id.startsWith('af') ? /^(\w{2,40})ph(\d+)$/.exec(placeholder.id) : null;
    const segment = match && byId.get(`${match[1]}${match[2]}`);
    if (segment?.style.includes('none')) moveContent(segment, placeholder);
  }
}

/** Puts the content of shadow roots and streamed segments where a browser would show it. */
export function applyTemplates(document: Document): void {
  const shadows = new Map<Element, Element>();
  for (const template of document.templates) {
    const host = template.parent;
    const isShadowRoot = template.hasAttribute('shadowrootmode') || template.hasAttribute('shadowroot');
    if (!isShadowRoot) placeStreamed(template, document);
    else if (host && !shadows.has(host)) shadows.set(host, template);
  }
  placeReordered(document);
  for (const [host, shadow] of shadows) fillSlots(shadow, host);
  for (const [host, shadow] of shadows) host.children = shadow.children;
}
