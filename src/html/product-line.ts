import { formatProduct, type Product } from '../core/metadata.js';
import { escapeText } from '../markdown/escape.js';
import type { WrittenView } from './views.js';

/**
 * Adds a product's facts to the Markdown, under its opening title or else at the top. As part of the text, they are
 * found by a query and by recall.
 */
export function withProductLine(view: WrittenView, product: Product | undefined): WrittenView {
  const { text, starts, ends } = view.written;
  if (!product || !text) return view;
  const heading = /^# .*\n\n/.exec(text)?.[0] ?? '';
  const name = heading.includes(product.name ?? '') ? undefined : product.name;
  const facts = formatProduct({ ...product, name });
  if (facts.endsWith(': ')) return view;
  const line = `${escapeText(facts, { stars: true, underscores: true, tex: false })}\n\n`;
  const at = heading.length;
  const shift = (offset: number): number => (offset >= at ? offset + line.length : offset);
  const written = { text: text.slice(0, at) + line + text.slice(at), starts: starts.map(shift), ends: ends.map(shift) };
  return { ...view, written, entries: view.entries?.map(shift) };
}
