import type { Product } from '../../../core/metadata.js';
import { elementAt, type Line, labelAbove, type NearbyLines } from '../../values/lines.js';
import { isNamed } from '../../values/page-text.js';
import type { PageContext } from '../page-context.js';
import { findScriptValue, keyPattern } from '../script-values.js';

const NUMBER_WORD = '(?:no|nr|number|num|code|id|ref|reference|(?=#))';
const SKU_LABEL = [
  `sku(?: ${NUMBER_WORD})?|asin|(?:item|product|article|art|stock|catalog(?:ue)?|web|style|ref(?:erence)?|order|cat|ad|post|listing)\\.?[ -]?${NUMBER_WORD}`,
  '(?:artikel|bestell|produkt|vare)-?(?:nummer|nr)|best\\.-?nr|r[ée]f(?:[ée]rence|erencia|erência)?|code (?:produit|article)|num[ée]ro d.article',
  'c[óo]d(?:igo|ice)?(?: (?:del? |do )?(?:produs|producto|produto|prodotto|articolo))?|kod produktu|kód|šifra|cikkszám|tuotenumero|tootekood|ürün kodu',
  'r[ée]f(?:[ée]rence|\\.)? (?:produit|article)|riferimento|id (?:d[eo]l? )?(?:produ[ci]?to?|prodotto)|n[º°.]{1,2} (?:de |d.)(?:art[ií]culo|article|producto|produit)|(?:artikel|product|produkt)-?(?:code|kod|kode|id)|productnummer|art\\.? ?nummer',
  '(?:kód|číslo) (?:produktu|zboží|tovaru)|(?:katalogové|objednací) číslo|(?:nr|numer) (?:katalogowy|produktu|artykułu)|indeks|šifra (?:artikla|izdelka|proizvoda)|termékkód|tuotekoodi|prekės kodas|stok kodu|kode produk|mã (?:sản phẩm|sp)',
  'κωδικός(?: προϊόντος)?|код(?: товару| продукта)?|арт|รหัสสินค้า|商品(?:管理番号|货号|貨號)|貨號|產品編號|产品编号|رمز المنتج',
  'артикул|код товара|商品(?:番号|コード|編號|编号)|品番|货号|상품(?:번호|코드)|מק"ט',
].join('|');
/** A code may be written in groups of digits, as in "123 456 78". */
const CODE = '[ .:：#№\\u200e\\u200f]+(\\d{2,4}(?: \\d{2,4}){1,3}$|[A-Za-z\\d][\\w./-]{2,39})(?![a-zà-ÿ])';
const LABELLED_SKU = new RegExp(`(?<![a-zà-ÿа-я])(?:${SKU_LABEL})${CODE}`, 'i');
/** The maker's number, which stands in for a missing SKU. */
const LABELLED_PART = new RegExp(
  `(?<![a-z])(?:mpn|(?:part|model|mfr|mfg)\\.? ?${NUMBER_WORD}|model(?=:)|(?:hersteller|modell)-?(?:nummer|nr)|型番|型號|型号)${CODE}`,
  'i',
);
const SKU_CLASS =
  /(?:^|[\s_-])(?:sku(?:[_-]*(?:value|number|code|id))?|(?:product|item|article)[_-]*(?:code|number|no|ref(?:erence)?))(?:$|\s)/i;
const SKU_KEY = keyPattern('(?:product_?)?sku');
/** The name of a URL's parameter that holds the product's code. */
const CODE_PARAMETER = /^(?:sku(?:_?id)?|pid|(?:products?|item|goods|article)[_-]?(?:id|code|no|sku))$/i;
const LABELLED_BRAND =
  /^(?:brand|manufacturer|marke|hersteller|marque|marca|merk|бренд|ブランド|品牌) ?[:：] ?(.{2,40})$/iu;
const RATING = /(?<![\d.,])([0-5](?:[.,]\d\d?)?) ?(?:out of|von|sur|su|de|\/) ?5(?![\d/])/;
const REVIEW_COUNT =
  /(?<![\d.,])(\d{1,3}(?:[,.]?\d{3}){0,2}) (?:customer |product )?(?:reviews?|ratings?|(?:kunden|sterne)?bewertungen|avis|évaluations|opiniones|valoraciones|recensioni|avaliações)/i;

/** A line with the label that a table or a definition list puts on the line before. */
function withLabel(line: Line): string {
  const above = line.text.length < 45 ? labelAbove(line) : '';
  return above ? `${above.replace(/[ :]+$/, '')}: ${line.text}` : line.text;
}

function asCode(text: string | undefined): string | undefined {
  return text && /^(?:[\w./-]{3,40}|[\d ]{5,19})$/.test(text) && /\d|^[A-Z]+(?:-[A-Z]+)+$/.test(text)
    ? text.replace(/[./-]+$/, '')
    : undefined;
}

export function findLabelledSku({ lines }: NearbyLines): string | undefined {
  for (const line of lines) {
    if (line.text.length > 120 || !/\d|-[A-Z]/.test(line.text)) continue;
    const isNamedSku = line.text.length <= 40 && isNamed(elementAt(line, 0), SKU_CLASS);
    const code = asCode(LABELLED_SKU.exec(withLabel(line))?.[1]) ?? (isNamedSku ? asCode(line.text) : undefined);
    if (code) return code;
  }
  return undefined;
}

/** A code in the page's URL that its order form or its text repeats. */
export function findSkuInUrl(url: URL | undefined, { lines, controls }: NearbyLines): string | undefined {
  const parts = `${url?.pathname}${url?.search}`.slice(0, 1000).split(/[^A-Za-z\d]+/);
  const codes = parts.filter((part) => part.length >= 5 && /^[A-Z\d]+$/.test(part) && /\d/.test(part));
  const isSent = (code: string): boolean => controls.some((control) => control.attribute('value') === code);
  const isPrinted = (code: string): boolean =>
    lines.some(({ text, distance }) => distance !== 0 && text.length < 60 && text.endsWith(code));
  return codes.findLast((code) => isSent(code) || isPrinted(code));
}

/** A code for a page that labels no SKU: the one in its scripts, the maker's number, or the id that its URL names. */
export function findOtherCode({ document, url }: PageContext, { lines }: NearbyLines): string | undefined {
  const short = lines.filter(({ text }) => text.length <= 120 && /\d/.test(text));
  return (
    findScriptValue(document, SKU_KEY, asCode) ??
    short.map((line) => asCode(LABELLED_PART.exec(withLabel(line))?.[1])).find(Boolean) ??
    asCode([...(url?.searchParams ?? [])].find(([name]) => CODE_PARAMETER.test(name))?.[1])
  );
}

/** The brand and the rating, where the page prints them. A rating counts only by the headline, away from single reviews. */
export function findLabelledFacts({ lines }: NearbyLines): Pick<Product, 'brand' | 'rating' | 'reviewCount'> {
  const facts: Pick<Product, 'brand' | 'rating' | 'reviewCount'> = {};
  for (const line of lines) {
    if (line.text.length > 80) continue;
    facts.brand ??= LABELLED_BRAND.exec(withLabel(line))?.[1];
    if (line.distance < -2 || line.distance > 8 || line.distance === 0) continue;
    facts.reviewCount ??= Number(REVIEW_COUNT.exec(line.text)?.[1]?.replace(/\D/g, '')) || undefined;
    const isRating = /star|stern|étoile|stelle|estrel|rat(?:ed|ing)|review/i.test(line.text);
    if (isRating) facts.rating ??= Number(RATING.exec(line.text)?.[1]?.replace(',', '.')) || undefined;
  }
  return facts;
}
