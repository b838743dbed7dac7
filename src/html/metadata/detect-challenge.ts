import { type Notice, notice } from '../../core/notice.js';
import type { Block } from '../blocks/block.js';
import { textLength } from '../values/page-text.js';

/** A page with more characters than this has content, whatever else it embeds. */
const MAX_CHALLENGE_TEXT = 1500;
/** The most characters of a challenge that is known only by its wording. */
const MAX_UNBRANDED_TEXT = 700;

/** Markup that each vendor serves only on its interstitial, not in the sensor that it adds to ordinary pages. */
const VENDOR_MARKUP: [string, RegExp][] = [
  [
    'Cloudflare',
    /_cf_chl_opt|id=["']?(?:cf-challenge-running|challenge-error-text|cf-please-wait)|cf-browser-verification|<title>Attention Required! \| Cloudflare/,
  ],
  ['DataDome', /(?:geo|ct)\.captcha-delivery\.com/],
  ['PerimeterX', /id=["']?px-captcha|captcha\.px-c(?:dn|loud)\.net|\/captcha\/captcha\.js\?a=/],
  [
    'Akamai',
    /errors(?:\.|&#46;)edgesuite(?:\.|&#46;)net|id=["']?sec-(?:if-cpt|cpt-if)|<title>Access Denied<\/title>[\s\S]{0,600}Reference(?: |&#32;)(?:#|&#35;)/i,
  ],
  ['Imperva', /Incapsula incident ID|<iframe[^>]{0,200}_Incapsula_Resource|<title>Pardon Our Interruption/i],
  ['AWS WAF', /window\.gokuProps|AwsWafIntegration\.(?:checkForceRefresh|saveReferrer)/],
  ['Anubis', /id=["']?anubis_challenge|\/\.within\.website\/x\/cmd\/anubis\/static\/js/],
];
/** Vendors whose patterns match visible text. For the others, a visible match means a page about that vendor. */
const PRINTS_MARKUP = new Set(['Akamai', 'Imperva']);

/** A whole title, or one side of a title with the site's name. */
const CHALLENGE_TITLE =
  /(?:^|[-|–—:] )(?:just a moment|one moment,? please|please wait for verification|checking your browser|(?:human|bot|security) (?:verification|check)|(?:please )?(?:verify|verifying|confirm) (?:that )?you(?: a|'|’)re (?:a )?(?:human|not a (?:ro)?bot)|prove your humanity|are you (?:a )?(?:human|robot)|robot (?:check|or human)|captcha(?: check| challenge| required)?|ddos-guard|client challenge|vercel security checkpoint|attention required)[\s.…?!]*(?:$|[-|–—] )/i;
const ASKS_FOR_PROOF =
  /unusual traffic from your|(?:verify|verifying|confirm|prove|make sure) (?:that )?you(?: a|'|’)re (?:a )?(?:human|not a (?:ro)?bot|a real person)|complete the (?:security check|captcha|challenge)|(?:type|enter) the characters you see|press (?:&|and) hold/i;
const CHECKS_BROWSER =
  /(?:checking|verifying) (?:if )?(?:your (?:browser|connection|request)|the site connection)|your (?:browser|request) is being (?:verified|checked)|enable (?:javascript|js) (?:and cookies )?to (?:continue|proceed)|couldn(?:'|’)t load/i;
const SAYS_BLOCKED =
  /^(?:sorry, )?(?:you(?:'ve|’ve| have)|your request has) been blocked(?: by network security| due to a network policy|\W*$)/i;
const CAPTCHA_WIDGET =
  /\b(?:g-recaptcha|h-captcha|cf-turnstile|data-sitekey)\b|<(?:form|iframe|script|img|input)\b[^<>]{0,300}(?:captcha|turnstile|challenge)/i;
/** A script that computes a token and sends it back, as a cookie or in a form. */
const SENDS_TOKEN =
  /\.(?:requestSubmit|submit)\(\)|document\.cookie\s*=[\s\S]{0,2000}?location\.(?:reload|replace|href)/;

const POSSIBLE_CHALLENGE = notice(
  'possible_challenge',
  "The page's title is one that bot challenges use. If this text is not the page that you wanted, use another source.",
);

function hasChallengeTitle(title: string, blocks: Block[]): boolean {
  const heading = blocks.find((block) => block.kind === 'heading');
  return CHALLENGE_TITLE.test(title) || CHALLENGE_TITLE.test(heading?.text ?? '');
}

function showsCode(block: Block): boolean {
  return block.kind === 'code' || block.runs.some((run) => run.kind === 'code' && run.text.length > 40);
}

/** Whether the page is as bare as an unbranded challenge: little text, few links and no code. */
function isBare(blocks: Block[]): boolean {
  if (textLength(blocks) >= MAX_UNBRANDED_TEXT || blocks.some(showsCode)) return false;
  return blocks.reduce((sum, block) => sum + block.links, 0) <= 5;
}

/** A challenge of no known vendor takes two signs, since a real page can have any one of them. */
function detectUnbranded(html: string, title: string, blocks: Block[], text: string): string | undefined {
  if (blocks.some((block) => SAYS_BLOCKED.test(block.text)) && !/<article/i.test(html)) return 'block page';
  const hasOwnForm = /<textarea(?![^<>]{0,300}captcha)|type=["']?(?:password|email)/i.test(html);
  const hasWidget = !hasOwnForm && CAPTCHA_WIDGET.test(html);
  const asks = !hasOwnForm && ASKS_FOR_PROOF.test(text);
  if (asks && hasWidget) return 'CAPTCHA';
  if (!hasChallengeTitle(title, blocks) || !/<script|<form|<iframe/i.test(html)) return undefined;
  if (asks) return 'CAPTCHA';
  const hasOwnText = blocks.some(({ text }) => text.length > 20 && !CHALLENGE_TITLE.test(text));
  if (CHECKS_BROWSER.test(text) || (!hasOwnText && SENDS_TOKEN.test(html))) return 'JavaScript challenge';
  return hasWidget && !hasOwnText ? 'CAPTCHA' : undefined;
}

/** The kind of bot challenge that the page is, if any. No page text is in the result, so a message may quote it. */
export function detectChallenge(html: string, title: string, blocks: Block[]): string | undefined {
  if (textLength(blocks) > MAX_CHALLENGE_TEXT || blocks.some(showsCode)) return undefined;
  const text = blocks.map((block) => block.text).join(' ');
  const vendor = VENDOR_MARKUP.find(
    ([name, markup]) => markup.test(html) && (PRINTS_MARKUP.has(name) || !markup.test(text)),
  );
  return vendor?.[0] ?? (isBare(blocks) ? detectUnbranded(html, title, blocks, text) : undefined);
}

/** A warning for a short page that has a challenge's title and no other sign of one. */
export function challengeNotices(title: string, blocks: Block[]): Notice[] {
  return isBare(blocks) && hasChallengeTitle(title, blocks) ? [POSSIBLE_CHALLENGE] : [];
}
