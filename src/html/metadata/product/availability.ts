import type { Availability } from '../../../core/metadata.js';
import type { Element } from '../../dom/tree.js';
import { elementAt, type Line, type NearbyLines } from '../../values/lines.js';
import { anyWord, isNamed, shortText } from '../../values/page-text.js';

const BUY = anyWord(
  'add to (?:my |shopping )?(?:cart|bag|basket|trolley)|buy (?:it )?now|place bid|in den (?:warenkorb|einkaufswagen)|(?:jetzt|sofort)[ -]kaufen',
  'ajouter au panier|achat immédiat|j.achète|(?:añadir|agregar) (?:a la|al) (?:cesta|carrito|carro|bolsa)|comprar|aggiungi al carrello|acquista',
  'adicionar ao (?:carrinho|cesto)|in (?:de )?winkel(?:wagen|mand)(?:je)?|do koszyka|do košík[ua]|v košarico|kosárba|în coș|u košaricu|sepete ekle|lägg i (?:varu|kund)korg(?:en)?',
  '^(?:buy|order now|kaufen|bestellen|acheter|commander|kupi|naroči|kup teraz|koupit|köp|kjøp|køb|osta|我要購買|바로구매)$',
  'læg i kurv|legg i handlekurv(?:en)?|ostoskoriin|ostukorvi|в корзину|купить|купити|カートに(?:入れる|追加)|加入購物車|加入购物车|立即購買|立即购买|구매하기|장바구니 ?담기|הוס\\S* לסל|أضف إلى',
);
const BUY_NAME = /add[_-]?(?:to[_-]?)?(?:cart|bag|basket)|buy[_-]?(?:now|button|btn)|(?:button|btn)[_-]?(?:buy|cart)/i;
const OUT_OF_STOCK = anyWord(
  'out of stock|sold out|(?:currently|temporarily) (?:unavailable|not available)|no longer available|not in stock|listing (?:has|was) ended|^(?:unavailable|discontinued)',
  'ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig)|rupture de stock|épuisée?|indisponible|agotado|sin stock|no disponible',
  'esaurito|non disponibile|esgotado|indisponível|uitverkocht|niet (?:op voorraad|leverbaar)|niedostępny|vyprodáno|slutsåld|slut i lager|udsolgt|utsolgt|loppuunmyyty',
  'stokta yok|tükendi|нет в наличии|немає в наявності|在庫切れ|在庫なし|売り切れ|品切れ|缺貨|缺货|售完|售罄|품절|אזל מהמלאי|غير متوفر',
);
const IN_STOCK = anyWord(
  'in stock|\\d+ (?:available|left)|^available$|available now|ready to ship|auf lager|(?:sofort )?lieferbar|vorrätig|en stock|^(?:subito )?disponib[il]+e\\W*$|disponibilità immediata',
  'em (?:stock|estoque)|op voorraad|w magazynie|^dostępny|skladem|skladom|na sklade|na zalogi|raktáron|în stoc|i lager|på lager|varastossa|stokta|в наличии|в наявності|在庫あり|有货|現貨',
);
const PRE_ORDER = anyWord('^pre-?order(?: now)?$|^(?:jetzt )?vorbestellen$|^précommander$');
/** Words that make a line about a later day, a branch or a rule, and not about the stock now. */
const CONDITIONAL = anyWord(
  'if|when|once|back in|notify|stores?|pickup|wenn|sobald|filiale|markt|magasin|si|tienda|\\?',
);
const VARIANT_CLASS = /swatch|variant|option|size[_-]*(?:select|pick|list|chooser)/i;
const MAX_NOTICE = 80;
const MAX_NOTICE_DISTANCE = 45;

export interface Stock {
  /** What the page says in words. */
  stated: Availability | undefined;
  /** How many controls add something to a basket, and whether the first of them works. */
  buyControls: number;
  canBuy: boolean;
  /** Whether there is a working control of any label, as an order form in a language not listed here has. */
  hasForm: boolean;
}

function isDisabled(control: Element): boolean {
  return control.attribute('disabled') !== undefined || control.attribute('aria-disabled') === 'true';
}

function isBuyLabel(text: string): boolean {
  return BUY.test(text.slice(0, 40));
}

function listBuyControls({ lines, controls }: NearbyLines): Element[] {
  const buttons = controls.filter((control) => {
    if (control.tag === 'button')
      return isBuyLabel(shortText(control)) || (isNamed(control, BUY_NAME) && !OUT_OF_STOCK.test(shortText(control)));
    return (
      /^(?:submit|button|image)$/i.test(control.attribute('type') ?? '') &&
      isBuyLabel(control.attribute('value') ?? control.attribute('alt') ?? '')
    );
  });
  if (buttons.length > 0) return buttons;
  // A link to another site is an affiliate's, as in a review.
  const isExternal = (element?: Element): boolean =>
    /sponsored|noopener/.test(element?.attribute('rel') ?? '') || element?.attribute('target') === '_blank';
  const drawn = lines
    .filter(({ text, distance }) => distance > 0 && text.length < MAX_NOTICE && !text.endsWith('.') && isBuyLabel(text))
    .map((line) => elementAt(line, 0));
  return drawn.filter((element) => !isExternal(element) && !isExternal(element.parent));
}

function readNotice(line: Line, canBuy: boolean): Availability | undefined {
  const { text, distance } = line;
  if (text.length > MAX_NOTICE || distance < -3 || distance === 0 || distance > MAX_NOTICE_DISTANCE) return undefined;
  const out = OUT_OF_STOCK.exec(text);
  const state = out ? 'OutOfStock' : PRE_ORDER.test(text) ? 'PreOrder' : IN_STOCK.test(text) ? 'InStock' : undefined;
  if (!state || CONDITIONAL.test(text)) return undefined;
  // "Sold out" is ignored beside a working buy button (a style sheet hides the badge) and on a single size or colour.
  return out && (canBuy || isNamed(elementAt(line, out.index), VARIANT_CLASS, 2)) ? undefined : state;
}

export function readStock(nearby: NearbyLines, headline: number): Stock {
  const controls = listBuyControls(nearby);
  const canBuy = controls[0] !== undefined && !isDisabled(controls[0]);
  let stated: Availability | undefined;
  for (const line of nearby.lines) stated ??= readNotice(line, canBuy);
  const isOrderControl = (control: Element): boolean =>
    control.attribute('type') !== 'hidden' && !isDisabled(control) && !CONDITIONAL.test(shortText(control));
  const hasForm =
    controls.length === 0 &&
    nearby.controls.some((control) => control.firstBlock > headline && isOrderControl(control));
  return { stated, buyControls: controls.length, canBuy, hasForm };
}
