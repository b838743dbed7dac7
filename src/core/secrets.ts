// Finds the tokens and signatures in a URL, so that what outlives a call can be stored without them.

/** Matched against a parameter's name in lower case, less its punctuation. */
const ALWAYS_SECRET =
  /(?:(?:access|refresh|auth|api|private|session|security|bearer|id)token|(?:api|access|secret|private|auth|subscription)key(?:id)?|signature|secret|password|passwd|credentials?|authorization)$|^(?:xamz|xgoog|xoss)|^(?:pwd|jwt|hmac|keypairid|googleaccessid|rlkey|resourcekey|hdnts|hdnea|jsessionid|phpsessid)$/;
/** These parameters may also hold a plain name, as in `token=ETH`, so the value must be too long for a name. */
const SECRET_IF_LONG = /token$|^(?:sig|sign|auth|pass|otp)$/;
/** These parameters often choose the page, as in `key=max_connections`, so the value must look random. */
const SECRET_IF_RANDOM = /(?:key|sessionid|session|sessid)$|^(?:code|sid|ticket|policy|nonce|hm|mac)$/;
/** A pagination token is no secret: it only says where a list continues. */
const PAGING = /page|next|prev|continuation|cursor/;
/** These parameters go with a signature and are dropped with it, but their values are dates and numbers that a page may hold too. */
const SIGNATURE_TERMS = /^x-?(?:amz|goog|oss)-?(?:date|expires|algorithm|signedheaders)$/i;
const MIN_LONG = 8;
const MIN_RANDOM = 16;
/** Masking a shorter value wherever it stands would change ordinary words. */
const MIN_MASKED = 6;

/** A name may hold Markdown's escapes. */
const PARAMETER = /([?&;#])([\w\\.%[\]-]{1,60})=([^\s?&#;"'`<>()[\]]*)/g;
const JSON_WEB_TOKEN = /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g;
const LINK_TARGET = /\]\(<?https?:[^\s)]+/g;

/** The values in `url` that open something: tokens, signatures, passwords and session ids. */
export function secretsOf(url: string): string[] {
  const named = [...url.matchAll(PARAMETER)].flatMap(([, , name = '', value = '']) =>
    isSecret(name, value) && !SIGNATURE_TERMS.test(name) ? value : [],
  );
  return [...named, ...(url.match(JSON_WEB_TOKEN) ?? [])];
}

export function hasSecrets(url: string): boolean {
  return secretsOf(url).length > 0;
}

/** The URL less the parameters that hold a secret. One that has none comes back as it is. */
export function withoutSecrets(url: string): string {
  if (!hasSecrets(url)) return url;
  return url
    .replace(PARAMETER, (whole, lead: string, name: string, value: string) =>
      isSecret(name, value) ? lead.replace(/[&;]/, '') : whole,
    )
    .replace(/\?&/, '?')
    .replace(/[?#](?=#|$)/g, '')
    .replace(JSON_WEB_TOKEN, mask);
}

/**
 * Masks the `known` secrets, those in link targets, and those of other URLs in the text that look random. An example's
 * `?api_key=YOUR_KEY` stays. A mask is as long as its secret, so that offsets into the text still hold.
 */
export function maskSecrets(text: string, known: string[]): string {
  const maskParameters = (part: string, isWanted: (value: string) => boolean): string =>
    part.replace(PARAMETER, (whole, lead: string, name: string, value: string) =>
      isSecret(name, value) && isWanted(value) ? `${lead}${name}=${mask(value)}` : whole,
    );
  let masked = text.replace(LINK_TARGET, (target) => maskParameters(target, () => true).replace(JSON_WEB_TOKEN, mask));
  masked = maskParameters(masked, looksRandom);
  return maskValues(
    masked,
    known.flatMap((value) => [value, unescaped(value)]),
  );
}

/** Masks each of `secrets` wherever it stands. */
export function maskValues(text: string, secrets: string[]): string {
  return inMaskingOrder(secrets).reduce((masked, secret) => masked.replaceAll(secret, mask), text);
}

/** As `maskValues`, in place. */
export function maskBytes(bytes: Buffer, secrets: string[]): void {
  for (const secret of inMaskingOrder(secrets).map((each) => Buffer.from(each))) {
    for (let at = bytes.indexOf(secret); at >= 0; at = bytes.indexOf(secret, at + secret.length)) {
      bytes.write(mask(secret), at);
    }
  }
}

/** The longest goes first, or a secret that starts with another would keep its end. */
function inMaskingOrder(secrets: string[]): string[] {
  return [...new Set(secrets)].filter(({ length }) => length >= MIN_MASKED).sort((a, b) => b.length - a.length);
}

function isSecret(typedName: string, value: string): boolean {
  const name = typedName.toLowerCase().replace(/%[\da-f]{2}|[^a-z]/g, '');
  if (!value) return false;
  if (ALWAYS_SECRET.test(name) || /^eyJ[\w-]+\.eyJ/.test(value)) return true;
  // A sign-in page's `next` parameter holds a whole URL, escaped.
  if (/%3[df]/i.test(value) && hasSecrets(unescaped(value))) return true;
  if (PAGING.test(name)) return false;
  return SECRET_IF_LONG.test(name) ? value.length >= MIN_LONG : SECRET_IF_RANDOM.test(name) && looksRandom(value);
}

/** Letters and digits alternate in a random value, but hardly do in a name such as `release-2024-notes`. */
function looksRandom(value: string): boolean {
  return value.length >= MIN_RANDOM && (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 2;
}

function unescaped(value: string): string {
  return value.replace(/%([2-7][\da-f])/gi, (escaped, code: string) =>
    code === '25' ? escaped : String.fromCharCode(Number.parseInt(code, 16)),
  );
}

function mask({ length }: string | Buffer): string {
  return 'REDACTED'.padEnd(length, '-').slice(0, length);
}
