// Recognises a page that shows an API description in Swagger UI, Redoc, Scalar, RapiDoc or Stoplight Elements.

import type { ApiViewer } from '../../core/page.js';
import { oneLine } from '../../core/text.js';
import { UNSEEN } from '../dom/tags.js';
import { type Document, descend, type Element, find, textOf } from '../dom/tree.js';
import { isWeb, type UrlResolver } from '../write/urls.js';

const MENTION = /swagger-?ui|redoc|rapi-doc|scalar|api-reference|elements-api/i;
const VIEWER_TAG = /^(?:redoc|rapi-doc|rapi-doc-mini|elements-api)$/;
/** The ids that viewers are mounted on, and the classes that they give their root. */
const VIEWER_NAME =
  /(?:^|\s)(?:swagger-ui|redoc(?:-container|-wrap)?|scalar-app|scalar-api-reference|sl-elements-api)(?:\s|$)/;
const STARTS_VIEWER =
  /SwaggerUI\w*\s*\(|\bRedoc\.(?:init|hydrate)\s*\(|__redoc_state|createApiReference\s*\(|\.apiDescription(?:Url|Document)\s*=/;
const LIBRARY =
  /swagger-ui-(?:es-)?bundle|standalone|swagger-ui(?:\.min)?\.js|rapidoc(?:-min)?\.|web-components|@scalar|jquery|polyfill/i;
const INITIALIZER = /swagger|redoc|scalar|init|config|index/i;
const FURNITURE = /^(?:nav|header|footer|noscript|button|select)$/;
/** More text than this outside the viewer is the page's own, and not a title or "Loading…". */
const MAX_LABEL_TEXT = 60;
const MAX_SCRIPT_FILES = 3;

/** The viewer's attributes and content, written as its script's settings would be. */
function settingsOf(element: Element): string[] {
  const value = (...names: string[]): string | undefined => names.map((name) => element.attribute(name)).find(Boolean);
  // Swagger UI, once drawn, links to its description below the title.
  const drawn = find(element, ({ className, parent }) => className === 'url' && parent?.tag === 'a');
  const url = value('spec-url', 'apidescriptionurl', 'data-url') ?? drawn?.parent?.attribute('href');
  const content = value('apidescriptiondocument', 'data-spec') ?? (element.tag === 'script' ? textOf(element) : '');
  return [JSON.stringify({ url, content }), value('data-configuration') ?? ''];
}

/** Call before the tree is pruned, since an empty mount point is not visible. */
export function findApiViewer(document: Document, html: string, urls: UrlResolver): ApiViewer | undefined {
  if (!MENTION.test(html)) return undefined;
  const scripts = document.head.filter(({ tag }) => tag === 'script');
  const mounts = scripts.filter(({ id }) => id === 'api-reference');
  let ownText = '';
  descend(document.root, (node) => {
    if (typeof node === 'string') {
      if (ownText.length <= MAX_LABEL_TEXT) ownText = oneLine(`${ownText} ${node}`);
      return false;
    }
    if (node.flags & UNSEEN || FURNITURE.test(node.tag) || node.hidden) return false;
    const isMount =
      VIEWER_TAG.test(node.tag) || (node.tag === 'div' && VIEWER_NAME.test(`${node.id} ${node.className}`));
    if (isMount) mounts.push(node);
    return !isMount;
  });
  const isAlone = ownText.length <= MAX_LABEL_TEXT;
  const inline = scripts.map(textOf);
  const isStarted = inline.some((source) => STARTS_VIEWER.test(source));
  if (mounts.length === 0 && !isStarted) return undefined;
  const files = scripts
    .map((script) => script.attribute('src') ?? '')
    .filter(
      (source) =>
        !LIBRARY.test(source) &&
        INITIALIZER.test(
          source
            .replace(/[?#].*/s, '')
            .split('/')
            .at(-1) ?? '',
        ),
    )
    .map((source) => urls.absolute(source))
    .filter(isWeb);
  const names = (source: string): boolean => STARTS_VIEWER.test(source) || (isAlone && /swagger|openapi/i.test(source));
  return {
    base: urls.absolute('?'),
    settings: [...mounts.flatMap(settingsOf), ...inline.filter(names)],
    scriptUrls: files.slice(0, MAX_SCRIPT_FILES),
    isAlone,
    label: isAlone ? ownText : '',
  };
}
