// The words and addresses by which forum software marks the parts of a post.
import type { Element } from '../../dom/tree.js';
import { isNamed } from '../../values/page-text.js';
import { typeOf } from './stated.js';

export const POST_CLASS = /post|comment|message|msg|repl[yi]|answer|respon|beitrag|kommentar/i;
export const REPLY_CLASS = /comment|repl[yi]|answer/i;
export const AUTHOR_CLASS =
  /author|user[_-]?(?:name|link)|nick|poster|byline|(?:display|screen|member)[_-]?name|creator|commenter|autor|auteur|pseudo|(?:^|[\s_-])(?:fn|by|name|who|from|sender|handle|[a-z]{0,3}user)(?:$|\s)/i;
/** The address of a member's page. */
const PROFILE_URL =
  /(?:^|[/?&;])(?:u|users?|members?|memberlist|profiles?|people|authors?|p[er]{2}fil|profil|benutzer|membres?|usuarios?|viewprofilepage)[/.?=-]|\/[~@]\w|showuser|action=profile|space-uid/i;
export const SIGNATURE_CLASS = /signat|(?:^|[\s_-])(?:post)?sig\d*(?:$|[\s_-])/i;
const QUOTE_CLASS =
  /(?:^|[\s_-])(?:bb(?:code)?|block|user|ips)?quoted?(?:box|block|main|[_-]container|[_-]text)?(?:$|\s)/i;

export function isQuote(element: Element): boolean {
  return element.tag === 'blockquote'
    ? !isNamed(element, /content|body/i) || isNamed(element, /quote/i)
    : isNamed(element, QUOTE_CLASS);
}

/** Whether the element is marked as one comment, and not as a part of one or a list of them. */
export function isWholeComment(element: Element): boolean {
  return typeOf(element) === 'Comment' || /(?:^|\s)comment(?:\s|$)/i.test(element.className);
}

export function isProfileLink(element: Element): boolean {
  return element.tag === 'a' && PROFILE_URL.test(element.attribute('href')?.slice(0, 300) ?? '');
}
