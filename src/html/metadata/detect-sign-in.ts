// Finds a sign-in form by its fields, and weighs it against the page's own text.
import { groupBy } from '../../core/collections.js';
import type { SignInForm } from '../../core/page.js';
import type { Block } from '../blocks/block.js';
import { isHidden } from '../dom/hiding.js';
import { type Document, type Element, textOf } from '../dom/tree.js';
import { closest } from '../values/page-text.js';

/** The most characters of its own that a page has, if it is only its form: in general, and if it is titled as the form's button is. */
const MAX_WALL_TEXT = 180;
const MAX_TITLED_WALL_TEXT = 900;
/** Past this, a page is read whatever led to it. */
const MAX_TEXT = 2500;
const MAX_MARGIN = 4000;
/** The most characters outside links, margins included. */
const MAX_PROSE = 5000;
/** A page with more controls is an application or a long form. */
const MAX_CONTROLS = 300;
/** Links count for this much of their length, so that a menu is little and a list of topics is content. */
const LINK_WEIGHT = 0.3;
const TYPED = /^(?:text|email|tel|number|password|url|date|)$/;
const IDENTITY = /^(?:identifier|loginfmt|login(?:_?(?:id|hint|email))?|(?:j_|os_)?user_?name)$/i;
const SIGN_IN_MARKUP =
  /(?<!b)log[-_ ]?[io]n|(?<!de)sign[-_ ]?in|(?<![a-z])(?:sso|o?auth|idp|sessions?)(?![a-z])|saml|oidc|openid|authori[sz]e|authenticat|relaystate|client_id|redirect_uri/i;
const WAY_BACK = /^(?:next|continue|return_?(?:to|url)|callback_?url)$/i;
const OTHER_PURPOSE = /newsletter|subscri|search|wait-?list/i;
const NAMED_MARGIN = /(?:^|[\s_-])(?:sidebar|navbar|footer|cookies?|consent|dropdown)(?:$|[\s_])/i;
const NAMED_SAMPLE = /(?:^|[\s_-])(?:example|demo|preview|sample)(?:$|[\s_-])/i;

function typeOf(field: Element): string {
  return field.attribute('type')?.trim().toLowerCase() ?? '';
}

function isShown(field: Element): boolean {
  return !closest(field, (outer) => outer.tag === 'template' || (outer.parent && isHidden(outer)));
}

function isMargin({ tag, role, className, id, parent, size }: Element): boolean {
  // A header that is never closed, or a wrapper with a margin's name, holds the whole page.
  if (!parent || size > MAX_MARGIN) return false;
  if (/^(?:nav|aside|footer|header)$/.test(tag) || /^(?:navigation|complementary|contentinfo|banner)$/.test(role))
    return true;
  // A wrapper of the whole page may be named for what it has, as in "has-sidebar".
  return NAMED_MARGIN.test(`${className} ${id}`) && !/(?:has|with|no)-sidebar/.test(className);
}

/**
 * Whether the controls of one form ask for a password, or for the name that single sign-on asks for first. A lone
 * address field with no other sign is `maybe`: a mailing list's looks the same.
 */
function asksToSignIn(form: Element | undefined, controls: Element[], title: string): 'yes' | 'maybe' | undefined {
  const typed = controls.filter((field) => field.tag === 'input' && TYPED.test(typeOf(field)));
  const shown = typed.filter(isShown);
  if (shown.length > 4 || controls.some((field) => field.tag === 'textarea' && isShown(field))) return undefined;
  const isPassword = (field: Element): boolean => typeOf(field) === 'password';
  const passwords = shown.filter(isPassword);
  if (passwords.length > 0) {
    const isNew = shown.length > 2 && passwords[0]?.attribute('autocomplete') === 'new-password';
    return passwords.length === 1 && !isNew ? 'yes' : undefined;
  }
  const names = controls.map((field) => field.attribute('name') ?? '');
  const [field, other] = shown;
  if (!field) return names.includes('SAMLRequest') ? 'yes' : undefined;
  const markup = [form?.attribute('action'), form?.id, form?.className, buttonLabel(controls), ...names].join(' ');
  if (other || OTHER_PURPOSE.test(markup)) return undefined;
  if (/username|webauthn/.test(field.attribute('autocomplete') ?? '') || typed.some(isPassword)) return 'yes';
  const name = field.attribute('name') ?? '';
  if (typeOf(field) !== 'email' && !/mail|user/i.test(name) && !IDENTITY.test(name)) return undefined;
  return SIGN_IN_MARKUP.test(`${markup} ${title}`) || names.some((each) => WAY_BACK.test(each)) ? 'yes' : 'maybe';
}

function buttonLabel(controls: Element[]): string {
  const button = controls.find(
    (field) => typeOf(field) === 'submit' || (field.tag === 'button' && typeOf(field) === ''),
  );
  const label = button && (button.tag === 'input' ? button.attribute('value') : textOf(button));
  return label?.trim().toLowerCase().slice(0, 60) ?? '';
}

/** The sign-in form, if the page has one in its main column and not much else. Call it after the tree is pruned. */
export function detectSignIn({ controls }: Document, title: string, blocks: Block[]): SignInForm | undefined {
  if (controls.length === 0 || controls.length > MAX_CONTROLS) return undefined;
  if (blocks.reduce((sum, { text, linked }) => sum + text.length - linked, 0) > MAX_PROSE) return undefined;
  const forms = groupBy(controls, (field) => closest(field, ({ tag }) => tag === 'form'));
  const judged = [...forms].map(([form, fields]) => ({ form, fields, asks: asksToSignIn(form, fields, title) }));
  const { form, fields, asks } = judged.find(({ asks }) => asks === 'yes') ?? judged.find(({ asks }) => asks) ?? {};
  const field = fields?.find((each) => typeOf(each) === 'password') ?? fields?.[0];
  if (!fields || !field || blocks.some(({ kind }) => kind === 'code')) return undefined;
  if (closest(field, ({ tag, className }) => tag === 'figure' || NAMED_SAMPLE.test(className))) return undefined;

  // Some frameworks wrap the whole page in one form, whose text is then the page's.
  const box = form && form.size <= MAX_TITLED_WALL_TEXT ? form : undefined;
  let length = 0;
  for (const block of blocks) {
    if (closest(block.element, (outer) => outer === box || outer.tag === 'label' || isMargin(outer))) continue;
    length += block.text.length - block.linked * (1 - LINK_WEIGHT);
    if (length > MAX_TEXT) return undefined;
  }
  if (length > 0 && closest(field, isMargin)) return undefined;
  const label = buttonLabel(fields);
  const heading = blocks.find(({ kind, level }) => kind === 'heading' && level === 1)?.text ?? '';
  const names = [heading, ...title.split(/ [-|–—·:] /)].map((name) => name.trim().toLowerCase());
  const sections = blocks.filter(({ kind }) => kind === 'heading').length;
  const isTitled = label !== '' && sections <= 3 && names.some((name) => name.startsWith(label));
  return { label, isAlone: asks === 'yes' && length <= (isTitled ? MAX_TITLED_WALL_TEXT : MAX_WALL_TEXT) };
}
