// What a description says of the whole API: its terms, its servers and its security schemes.

import type { Fields } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { type ApiItem, item } from './items.js';
import { securityText, serverItems } from './operations.js';
import { externalDocs, itemText, paragraph } from './prose.js';
import type { References } from './references.js';
import { code, entriesOf, fieldsOf, listOf, otherFacts, stringOf } from './values.js';

const SCHEME_FIELDS = new Set(['type', 'description', 'flows', 'scopes']);

export function writeIntroduction(root: Fields): string[] {
  const info = fieldsOf(root.info);
  const values = (value: unknown): string =>
    typeof value === 'string'
      ? value
      : entriesOf(value)
          .map(([, each]) => stringOf(each))
          .join(', ');
  const facts = {
    Version: stringOf(info.version),
    [root.openapi ? 'OpenAPI' : 'Swagger']: stringOf(root.openapi ?? root.swagger),
    License: values(info.license),
    Contact: values(info.contact),
    Terms: stringOf(info.termsOfService),
    Consumes: listOf(root.consumes).map(stringOf).join(', '),
    Produces: listOf(root.produces).map(stringOf).join(', '),
  };
  const given = Object.entries(facts).flatMap(([name, value]) => (value ? `${name}: ${oneLine(value)}` : []));
  return [
    [...given, externalDocs(root)].filter(Boolean).join(' · '),
    paragraph(itemText(info.summary)),
    '`section` opens an operation, by method and path or by operationId, a tag or a schema. Long examples and `x-` extensions are only in `raw`.',
  ];
}

export function rootServers({ servers, host, basePath, schemes }: Fields): ApiItem[] {
  if (servers || !(host || basePath)) return serverItems(servers);
  const prefixes =
    host && listOf(schemes).length > 0
      ? listOf(schemes)
          .slice(0, 4)
          .map((each) => `${stringOf(each)}://`)
      : [''];
  return serverItems(prefixes.map((prefix) => ({ url: prefix + stringOf(host) + stringOf(basePath) })));
}

export function securityItems(root: Fields, references: References): ApiItem[] {
  const schemes = references.follow(references.follow(root.components).securitySchemes ?? root.securityDefinitions);
  const seen = new Set<Fields>();
  const describe = (label: string, value: unknown): ApiItem => {
    const target = references.follow(value);
    const fields = seen.has(target) ? fieldsOf(value) : target;
    seen.add(target);
    const flows = entriesOf(fields.flows).map(([name, flow]) => describe(`flow ${code(name)}`, flow));
    const scopes = Object.entries(fieldsOf(fields.scopes)).map(([name, text]) =>
      item({ label: `scope ${code(name)}`, text: itemText(text) }),
    );
    const [type, facts] = [oneLine(stringOf(fields.type)), otherFacts(fields, SCHEME_FIELDS)];
    return item({ label, type, facts, text: itemText(fields.description), children: [...flows, ...scopes] });
  };
  const items = Object.entries(schemes).map(([name, scheme]) => describe(code(name), scheme));
  return root.security ? [item({ label: 'By default', text: securityText(root.security) }), ...items] : items;
}
