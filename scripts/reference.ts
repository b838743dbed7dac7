// npm run reference: rewrites the tables in docs/, the JSON Schema and the map of the public API from the definitions in src/.

import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { GREP_OPTIONS } from '../src/api/grep/options.js';
import { RECALL_OPTIONS } from '../src/api/recall/options.js';
import { SEARCH_OPTIONS } from '../src/api/search/options.js';
import { schemaOf } from '../src/api/settings/group.js';
import { DEFAULTS } from '../src/api/settings/resolve.js';
import {
  CACHE_SETTINGS,
  descriptionOf,
  INDEX_SETTINGS,
  providerNameSchema,
  providerSchema,
  SETTINGS,
  SETTINGS_FORMAT,
  SITE_SETTINGS,
  settingPaths,
  sitesSchema,
} from '../src/api/settings/schema.js';
import { NOTICE_CODES } from '../src/core/notice-codes.js';
import { snakeCase } from '../src/core/options/names.js';
import type { OptionSpec, OptionSpecs } from '../src/core/options/specs.js';
import { WEB_CRAWL_OPTIONS } from '../src/mcp/tools/crawl.js';
import { WEB_FETCH_OPTIONS } from '../src/mcp/tools/fetch.js';
import { offeredOptions } from '../src/mcp/tools/tool.js';
import { publicApi } from './public-api.js';

const ROOT = new URL('../', import.meta.url);

function table(header: string[], rows: string[][]): string {
  const line = (row: string[]): string => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

function valuesOf({ type, min, max, choices }: OptionSpec): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  const top = max?.toLocaleString('en');
  const range = top ? `${min}–${top}` : `${min} or more`;
  return { integer: range, number: range, boolean: 'boolean', list: `${top} strings`, string: `${top} characters` }[
    type
  ];
}

/** One table for each tool. An argument that an earlier tool has in the same sense is only named. */
function optionTables(tools: Record<string, OptionSpecs>): Record<string, string> {
  const seen = new Set<string>();
  const tableOf = (specs: OptionSpecs): string => {
    const rows: string[][] = [];
    const shared: string[] = [];
    for (const [name, spec] of Object.entries(offeredOptions(specs))) {
      const preset = name === 'maxLength' ? DEFAULTS.maxLength : spec.default;
      const note = spec.required ? ', required' : preset === undefined ? '' : `, default ${preset}`;
      const argument = `\`${snakeCase(name)}\``;
      const row = [argument, spec.description.replaceAll('*', '\\*'), valuesOf(spec) + note];
      if (seen.has(row.join()) || spec.description === 'As in fetch') shared.push(argument);
      else rows.push(row);
      seen.add(row.join());
    }
    if (shared.length > 0) rows.push([shared.join(', '), 'As above', '']);
    return table(['Argument', 'Meaning', 'Limit'], rows);
  };
  return Object.fromEntries(Object.entries(tools).map(([name, specs]) => [name, tableOf(specs)]));
}

function noticeTable(): string {
  const rows = Object.entries(NOTICE_CODES).map(([code, meaning]) => [`\`${code}\``, meaning]);
  return table(['Code', 'Meaning'], rows);
}

function settingTable(): string {
  const rows = settingPaths().map((path) => {
    const preset = path.reduce((group: unknown, name) => Object(group)[name], DEFAULTS);
    const isPlain = preset !== undefined && (typeof preset !== 'object' || Array.isArray(preset));
    const shown = isPlain ? `\`${JSON.stringify(preset).replace(/\/[\d.]+"/, '/VERSION"')}\`` : '';
    return [`\`${path.join('.')}\``, descriptionOf(path), shown];
  });
  return table(['Setting', 'Meaning', 'Default'], rows);
}

function jsonSchema(): string {
  const ownProvider = providerSchema()
    .extend({ provider: z.string().regex(/[./\\]/) })
    .loose();
  const choice = z.union([providerNameSchema(), providerSchema(), ownProvider]).meta({ id: 'provider' });
  const switchable = (group: z.ZodType): z.ZodType => z.union([z.boolean(), group]).optional();
  const site = switchable(schemaOf(SITE_SETTINGS).meta({ id: 'site' }));
  const file = schemaOf(SETTINGS).extend({
    $schema: z.string().optional(),
    version: z.literal(SETTINGS_FORMAT).optional().describe("The file's format"),
    search: z
      .union([choice, z.array(choice)])
      .optional()
      .describe(descriptionOf(['search'])),
    cache: switchable(schemaOf(CACHE_SETTINGS)).describe(descriptionOf(['cache'])),
    index: switchable(schemaOf(INDEX_SETTINGS)).describe(descriptionOf(['index'])),
    sites: z
      .strictObject(Object.fromEntries(Object.keys(sitesSchema().shape).map((name) => [name, site])))
      .optional()
      .describe(descriptionOf(['sites'])),
  });
  const schema = z.toJSONSchema(file, {
    target: 'draft-7',
    // A size, the one kind of value with examples, may be a number or text.
    override({ jsonSchema }) {
      if (jsonSchema.examples) Object.assign(jsonSchema, { type: ['integer', 'string'] });
    },
  });
  return `${JSON.stringify({ title: 'webtrawl settings', ...schema }, undefined, 2)}\n`;
}

const TABLES: Record<string, string> = {
  // In the order of docs/tools.md.
  ...optionTables({
    web_fetch: WEB_FETCH_OPTIONS,
    web_grep: GREP_OPTIONS,
    web_crawl: WEB_CRAWL_OPTIONS,
    web_recall: RECALL_OPTIONS,
    web_search: SEARCH_OPTIONS,
  }),
  notices: noticeTable(),
  settings: settingTable(),
};

/** What each generated file should hold, by its path. */
export function references(): Record<string, string> {
  const filled = (path: string): [string, string] => [
    path,
    readFileSync(new URL(path, ROOT), 'utf8').replace(
      /(<!-- generated: (\w+) -->\n)(?:\|.*\n)*/g,
      (_all, marker: string, name: string) => `${marker}${TABLES[name]}\n`,
    ),
  ];
  return {
    ...Object.fromEntries(['docs/tools.md', 'docs/settings.md'].map(filled)),
    'settings.schema.json': jsonSchema(),
    'public-api.txt': publicApi(),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(references())) writeFileSync(new URL(path, ROOT), text);
}
