import type { Availability } from '../../../core/metadata.js';
import type { Element } from '../../dom/tree.js';
import { elementAt, type Line, type NearbyLines } from '../../values/lines.js';
import { anyWord, isNamed, shortText } from '../../values/page-text.js';

const BUY = anyWord(
  'add to (?:my |shopping )?(?:cart|bag|basket|trolley)|buy (?:it )?now|place bid|in den (?:warenkorb|einkaufswagen)|(?:jetzt|sofort)[ -]kaufen',
  'ajouter au panier|achat immédiat|j.achète|(?:añadir|agregar) (?:a la|al) (?:cesta|carrito|carro|bolsa)|comprar|aggiungi al carrello|acquista',
  'adicionar ao (?:carrinho|cesto)|in (?:de )?winkel(?:wagen|mand)(?:je)?|do koszyka|do košík[ua]|v košarico|kosárba|în coș|u košaricu|sepete ekle|lägg i (?:varu|kund)korg(?:en)?',
  '^(?:buy|order now|kaufen|bestellen|acheter|commander|kupi|naroči|kup teraz|koupit|köp|kjøp|køb|osta|我要購買|바로구매)$',
  'add to (?:order|tote)|zum warenkorb|ajouter à mon panier|(?:añadir|agregar) a (?:mi )?(?:cesta|carrito|bolsa)|adicionar à sacola|aan winkel(?:wagen|mand)(?:je)?|kúpiť|do korpe|u korpu|în coş|į krepšelį|grozam|lisa korvi|στο καλάθι|в количката|до кошика|в кошик|thêm vào giỏ|mua ngay|beli sekarang|(?:ke|masukkan) keranjang|ใส่ตะกร้า|ใส่รถเข็น|افزودن به سبد|カートへ|放入購物車',
  'læg i kurv|legg i handlekurv(?:en)?|ostoskoriin|ostukorvi|в корзину|купить|купити|カートに(?:入れる|追加)|加入購物車|加入购物车|立即購買|立即购买|구매하기|장바구니 ?담기|הוס\\S* לסל|أضف إلى',
);
const BUY_NAME = /add[_-]?(?:to[_-]?)?(?:cart|bag|basket)|buy[_-]?(?:now|button|btn)|(?:button|btn)[_-]?(?:buy|cart)/i;
const OUT_OF_STOCK = anyWord(
  'out of stock|sold out|(?:currently|temporarily) (?:unavailable|not available)|no longer available|not in stock|listing (?:has|was) ended|^(?:unavailable|discontinued)',
  'ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig)|rupture de stock|épuisée?|indisponible|agotado|sin stock|no disponible',
  'esaurito|non disponibile|esgotado|indisponível|uitverkocht|niet (?:op voorraad|leverbaar)|niedostępny|vyprodáno|slutsåld|slut i lager|udsolgt|utsolgt|loppuunmyyty',
  'not available$|item is unavailable|^sold$|no longer (?:sold|stocked|for sale)|plus (?:disponible|en stock)|hors stock|fuera de stock|sin existencias|(?:sem|fora de) (?:estoque|stock)|niet (?:meer )?(?:beschikbaar|verkrijgbaar)|niet meer leverbaar',
  'brak (?:w magazynie|towaru|na stanie)|wyprzedan[ey]|není skladem|nedostupn[éýoá]|vypredané|nie je (?:skladom|na sklade)|ni na zalogi|razprodano|rasprodano|nema na (?:stanju|zalihi)|elfogyott|nincs (?:raktáron|készleten)|stoc epuizat|indisponibil',
  '(?:ikke|ej|inte) (?:på|i) lager|tillfälligt slut|ei varastossa|läbi müüdud|išparduota|εξαντλήθηκε|μη διαθέσιμο|изчерпан|не в наличии|распродано?|закончился|hết hàng|stok habis|สินค้าหมด|ناموجود|完売|販売終了|无货|已下架',
  'stokta yok|tükendi|нет в наличии|немає в наявності|在庫切れ|在庫なし|売り切れ|品切れ|缺貨|缺货|售完|售罄|품절|אזל מהמלאי|غير متوفر',
);
const IN_STOCK = anyWord(
  'in stock|\\d+ (?:available|left)|^available$|available now|ready to ship|auf lager|(?:sofort )?lieferbar|vorrätig|en stock|^(?:subito )?disponib[il]+e\\W*$|disponibilità immediata',
  'na stanju|na zalihi|készleten|in stoc|laos|sandėlyje|^(?:άμεσα )?διαθέσιμο|в наличност|còn hàng|stok tersedia|^disponível$|direct leverbaar|现货|^متوفر',
  'em (?:stock|estoque)|op voorraad|w magazynie|^dostępny|skladem|skladom|na sklade|na zalogi|raktáron|în stoc|i lager|på lager|varastossa|stokta|в наличии|в наявності|在庫あり|有货|現貨',
);
const PRE_ORDER = anyWord('^pre-?order(?: now)?$|^(?:jetzt )?vorbestellen$|^précommander$');
/** Words that make a line about a later day, a branch or a rule, and not about the stock now. */
const CONDITIONAL = anyWord(
  'if|when|once|back in|notify|stores?|pickup|wenn|sobald|filiale|markt|magasin|si|tienda|\\?',
);
/** What stands in place of the buy button when there is nothing to buy. */
const STOCK_ALERT = /^(?:notify|e-?mail|alert|tell) me (?:when|once) .{0,20}(?:available|in stock|back)/i;
/** Class names are English in shops of every language. */
const OUT_OF_STOCK_CLASS = /(?:^|[\s_-])(?:out[_-]?of[_-]?stock|sold[_-]?out|no[t_-]{1,2}(?:in[_-]?)?stock)(?:$|\s)/i;
const IN_STOCK_CLASS = /(?:^|[\s_-])in[_-]?stock(?:$|\s)/i;
const STOCK_CLASS = /availability|stock/i;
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

/** What a short phrase says of the stock. */
export function readStockPhrase(text: string): Availability | undefined {
  if (OUT_OF_STOCK.test(text)) return 'OutOfStock';
  return PRE_ORDER.test(text) ? 'PreOrder' : IN_STOCK.test(text) ? 'InStock' : undefined;
}

/** What the class of a notice says, for one in words that are not listed here. */
function readStockClass(element: Element): Availability | undefined {
  if (element.size > MAX_NOTICE) return undefined;
  if (isNamed(element, OUT_OF_STOCK_CLASS)) return 'OutOfStock';
  return isNamed(element, IN_STOCK_CLASS) ? 'InStock' : undefined;
}

function readNotice(line: Line, canBuy: boolean): Availability | undefined {
  const { text, distance } = line;
  if (text.length > MAX_NOTICE || distance === 0) return undefined;
  const element = elementAt(line, OUT_OF_STOCK.exec(text)?.index ?? 0);
  // A column with the buy box may come well before or after the headline in the source.
  if ((distance < -3 || distance > MAX_NOTICE_DISTANCE) && !isNamed(element, STOCK_CLASS, 1)) return undefined;
  const said = CONDITIONAL.test(text) ? undefined : (readStockPhrase(text) ?? readStockClass(element));
  const state = STOCK_ALERT.test(text) ? 'OutOfStock' : said;
  // "Sold out" is ignored beside a working buy button (a style sheet hides the badge) and on a single size or colour.
  return state === 'OutOfStock' && (canBuy || isNamed(element, VARIANT_CLASS, 2)) ? undefined : state;
}

export function readStock(nearby: NearbyLines, headline: number): Stock {
  const controls = listBuyControls(nearby);
  const canBuy = controls[0] !== undefined && !isDisabled(controls[0]);
  let stated: Availability | undefined;
  for (const line of nearby.lines) stated ??= readNotice(line, canBuy);
  const isOrderControl = (control: Element): boolean =>
    control.attribute('type') !== 'hidden' && !isDisabled(control) && !CONDITIONAL.test(shortText(control));
  const below = nearby.controls.filter(({ firstBlock }) => firstBlock > headline);
  // A disabled submit button may say "Sold out" in any language, and a field for an address asks for a stock alert.
  const isClosed = (control: Element): boolean =>
    control.attribute('type') === 'email' || (control.attribute('type') === 'submit' && isDisabled(control));
  const hasForm = controls.length === 0 && below.some(isOrderControl) && !below.some(isClosed);
  return { stated, buyControls: controls.length, canBuy, hasForm };
}
