// Links that do something when they are requested. With credentials, a crawl or a click would do it in the user's name.

import { unescape as percentDecode } from 'node:querystring';

/** Patterns over `words`: lower case, with no accents and one space between words. */
const anyOf = (list: string): string => `(?:${words(list, /\s+/g).replaceAll(' ', '|').replaceAll('_', ' ?')})`;

const SIGN_OUT = anyOf(`log_out log_off sign_out sign_off log_me_out sign_me_out end_session disconnect abmelden
  abmeldung ausloggen déconnexion déconnecter se_déconnecter me_déconnecter cerrar_sesión cerrar_la_sesión salir
  desconectar sair terminar_sessão encerrar_sessão esci disconnetti uitloggen afmelden logga_ut logg_ut log_ud
  kirjaudu_ulos wyloguj wyloguj_się odhlásit odhlásit_se kijelentkezés deconectare çıkış çıkış_yap oturumu_kapat keluar
  đăng_xuất выйти выход вийти αποσύνδεση ログアウト サインアウト 退出 退出登录 注销 登出 로그아웃 تسجيل_الخروج התנתק`);
/** Verbs that seldom name a page, unless it is about them. */
const CHANGE = anyOf(`delete del remove destroy erase purge trash discard wipe unsubscribe unwatch unfollow unpublish
  deactivate revoke revert rollback approve reject cancel upvote downvote ban toggle mark_as mark_all mark_read
  add_to_cart add_to_basket empty_cart close_account löschen loeschen entfernen abbestellen kündigen stornieren
  supprimer effacer retirer annuler désabonner se_désabonner désinscrire se_désinscrire eliminar borrar quitar cancelar
  darse_de_baja excluir apagar remover elimina cancella rimuovi verwijder verwijderen radera ta_bort slet slett poista
  usuń smazat törlés sil hapus xóa удалить отписаться отменить видалити διαγραφή 削除 删除 刪除 移除 取消 退订 삭제 حذف מחק`);
/** Verbs that are often nouns or topics as well, so they count only where the URL names a thing to do them to. */
const MAY_CHANGE = anyOf(`archive watch follow subscribe like unlike star unstar vote flag lock unlock block unblock
  close reopen accept decline confirm enable disable activate reset restore publish clear leave join move rename save
  update edit pin unpin mute hide dismiss merge restart stop`);
const VERB = `(?:${SIGN_OUT}|${CHANGE}|${MAY_CHANGE})`;

const SIGN_OUT_TEXT = new RegExp(`^(?:\\S+ )?${SIGN_OUT}$|^${SIGN_OUT}(?: \\S+){1,3}$`);
const ONLY_SIGN_OUT = new RegExp(
  `^(?:(?:special|user|users|account|session|auth|do|wp|ajax|sso|saml|customer|member) ?){0,2}${SIGN_OUT}(?: (?:user|all|now|action))?$`,
);
/** The verb comes first, or last as in German and Turkish. Chinese and Japanese have no spaces. */
const COMMAND = new RegExp(
  `^(?:do )?${CHANGE}(?: \\S+){0,4}$|^(?:\\S+ ){1,2}${CHANGE}$|^(?=\\P{ASCII}{2,10}$)\\p{L}*?(?=[\\u3040-\\u9fff])${CHANGE}`,
  'u',
);
const ONLY_CHANGE = new RegExp(`^${CHANGE}$`);
const ONLY_VERB = new RegExp(`^${VERB}$`);
const SHORT_COMMAND = new RegExp(`^${VERB}(?: \\S+){0,2}$`);
/** Programs run words together, as in `deletepage`. */
const JOINED_VERB = /^(?:do)?(?:delete|remove|destroy|purge|revoke|revert|toggle|cancel|logout)(?!d\b|l)[a-z]{3}/;
const HAS_VERB = new RegExp(`(?:^| )${VERB}(?: |$)|${JOINED_VERB.source}`);

const ACTION_PARAMETER = /^(?:\w+ )?(?:action|act|a|do|op|operation|cmd|command|task|mode|method|func|event)$/;
const TOPIC_PARAMETER = /^(?:q|s|query|search|term|keywords?|highlight|tags?|topic|title|name|page|id|filter|from)$/;
const PRESENTATION_PARAMETER = /^(?:lang|language|locale|hl|version|v|view|tabs?|highlight|utm \w+)$/;
/** A token against forged requests is only put on a link that changes something. */
const FORGERY_TOKEN = /nonce$|csrf|xsrf|^(?:sesskey|sectok|authenticity token|atl token)$/;
const ID = /^(?:\d+|[\da-f-]{12,})$/i;
const STATIC_FILE = /\.(?:x?html?|mdx?|txt|rst|pdf)$/i;
const SCRIPT = /\.(?:php|aspx?|ashx|jspa?|cgi|pl|do|action|cfm)$/i;
const REFERENCE_FOLDER = /^(?:api|apis|reference|ref|sql|commands|cli|library|functions|methods|operators|man)$/i;
const MANUAL_FOLDER = /^(?:docs?|documentation|manual|guides?|tutorials?|help|how-?to|faq|kb|learn|handbook|blog)$/i;
const ABOUT = /^(?:how|why|what|when|about) /;
/** More than any name of an action. It bounds the work on a hostile link. */
const MAX_NAME = 200;

/**
 * Whether a link's URL or text says that it signs out or changes something. A manual's page about such an action is
 * told by its address: a static file or a manual's folder, with no id or parameter for the action to work on.
 */
export function isActionLink(url: URL, text = ''): boolean {
  const segments = url.pathname.split(/[/;]/).filter(Boolean);
  const names = segments.map(segmentWords);
  const parameters = [...url.searchParams].map(([key, value]) => [words(key), value] as const);
  const [label, leaf, file] = [words(text), names.at(-1) ?? '', segments.at(-1) ?? ''];
  if (parameters.some(([key, value]) => isActionParameter(key, value))) return true;

  const hasParameters = parameters.some(([key]) => !PRESENTATION_PARAMETER.test(key));
  const isStatic = STATIC_FILE.test(file);
  const isReference = segments.slice(0, -1).some((segment) => REFERENCE_FOLDER.test(segment));
  const isInManual = isReference || segments.slice(0, -1).some((segment) => MANUAL_FOLDER.test(segment));
  // Signing out needs no id, and one request ends the session, so only a static file in a manual is above suspicion.
  const isManualFile = isStatic && isInManual && !hasParameters;
  const signsOut = SIGN_OUT_TEXT.test(label) && !ABOUT.test(label);
  if (names.slice(-2).some((name) => ONLY_SIGN_OUT.test(name)) && (!isManualFile || signsOut)) return true;
  if (signsOut && (ONLY_SIGN_OUT.test(label) ? !isManualFile : !isInManual && !isStatic)) return true;
  if (isStatic && !hasParameters && (isInManual || !segments.some((segment) => ID.test(segment)))) return false;

  const hasId = segments.slice(-2).some((segment) => ID.test(segment));
  const isCommand = (name: string): boolean => COMMAND.test(name) && !ABOUT.test(name);
  if (hasParameters || hasId || SCRIPT.test(file)) {
    const isVerbOnId = hasId && ONLY_VERB.test(leaf);
    // An article's slug repeats its title, as in /questions/123/delete-a-branch.
    const isArticle = !hasParameters && leaf.split(' ').length > 2;
    const isNamed = !isArticle && (names.slice(-2).some(isCommand) || JOINED_VERB.test(leaf) || isCommand(label));
    return (
      isVerbOnId ||
      isNamed ||
      ONLY_VERB.test(label) ||
      (parameters.some(([, value]) => ID.test(value)) && SHORT_COMMAND.test(label))
    );
  }
  // Capitals are how a manual writes a keyword, but also how a button may be written.
  const isKeyword = /^[A-Z ]+$/.test(text.trim()) && (isInManual || leaf !== label);
  if (isReference || (isKeyword && (isInManual || leaf.includes(label)))) return false;
  if (isInManual) return ONLY_CHANGE.test(leaf) && (label === '' || isCommand(label));
  return isCommand(leaf) || isCommand(label) || names.slice(-2).some((name) => ONLY_CHANGE.test(name));
}

function isActionParameter(key: string, written: string): boolean {
  const value = words(written);
  if (FORGERY_TOKEN.test(key) || ONLY_SIGN_OUT.test(key) || COMMAND.test(key)) return true;
  if (ACTION_PARAMETER.test(key)) return HAS_VERB.test(value);
  // Some sites route by a parameter, as in index.php?route=account/logout.
  const last = segmentWords(written.slice(written.lastIndexOf('/') + 1));
  if (ONLY_SIGN_OUT.test(last)) return !/^(?:q|s|query|search|highlight)$/.test(key) || written.includes('/');
  return ONLY_CHANGE.test(last) && !TOPIC_PARAMETER.test(key);
}

function segmentWords(segment: string): string {
  return words(percentDecode(segment).replace(STATIC_FILE, '').replace(SCRIPT, ''));
}

/** `deletePage`, `Delete-page` and `delete_page` all give `delete page`. */
function words(text: string, separators?: RegExp): string {
  return (separators ? text : text.slice(0, MAX_NAME))
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(separators ?? /[^\p{L}\d]+/gu, ' ')
    .trim();
}
