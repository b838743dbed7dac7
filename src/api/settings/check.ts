import * as z from 'zod';
import { WebError } from '../../core/errors.js';
import { asBoolean, asJson } from '../../core/options/coerce.js';
import { matchName } from '../../core/options/names.js';
import { oneLine } from '../../core/text.js';
import { isModulePath } from '../../search/choice.js';
import { type Checked, type Group, schemaOf } from './group.js';
import {
  CACHE_SETTINGS,
  CRAWL_SETTINGS,
  INDEX_SETTINGS,
  LOGIN_SETTINGS,
  providerNameSchema,
  providerSchema,
  SETTINGS,
  SITE_SETTINGS,
  sitesSchema,
} from './schema.js';
import type { WebSettings } from './types.js';

/** Names a setting as its source spells it, such as `timeout in /etc/webtrawl.json` or `WEBTRAWL_TIMEOUT`. */
type SettingLabel = (path: string[]) => string;

/** Checks one source of settings, and brings its values into their usual form. */
export function checkSettings(input: unknown, label: SettingLabel): WebSettings {
  if (!isObject(input)) throw settingFailure(label([]), 'be an object');
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== null && value !== '');
  const { search, cache, index, sites, ...plain } = checkSettingsOf(SETTINGS, Object.fromEntries(given), [], label);
  const settings: WebSettings = plain;
  if (search !== undefined) settings.search = checkSearch(asJson(search), ['search'], label) as WebSettings['search'];
  if (cache !== undefined) settings.cache = checkGroup(CACHE_SETTINGS, cache, ['cache'], label);
  if (index !== undefined) settings.index = checkGroup(INDEX_SETTINGS, index, ['index'], label);
  if (sites !== undefined) {
    const named = Object.entries(check(sitesSchema(), asJson(sites), ['sites'], label)).filter(
      ([, site]) => site !== undefined,
    );
    settings.sites = Object.fromEntries(
      named.map(([name, site]) => [name, checkGroup(SITE_SETTINGS, site, ['sites', name], label)]),
    );
  }
  return settings;
}

export function settingFailure(name: string, must: string): WebError {
  return new WebError('invalid_input', `Bad setting: ${name} must ${must}.`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A part that can be switched on or off, or given its own settings. */
function checkGroup<Each extends Group>(
  table: Each,
  given: unknown,
  path: string[],
  label: SettingLabel,
): Checked<Each> | boolean {
  const group = asJson(asBoolean(given));
  if (typeof group === 'boolean') return group;
  if (!isObject(group)) throw settingFailure(label(path), `be false or { ${Object.keys(table.settings).join(', ')} }`);
  return checkSettingsOf(table, group, path, label);
}

function checkSettingsOf<Each extends Group>(
  table: Each,
  input: object,
  path: string[],
  label: SettingLabel,
): Checked<Each> {
  return check(schemaOf(table, input), input, path, label, Object.keys(table.settings));
}

function checkSearch(choice: unknown, path: string[], label: SettingLabel): unknown {
  if (Array.isArray(choice) && path.length === 1) {
    return choice.map((each, index) => checkSearch(each, [...path, String(index)], label));
  }
  if (!isObject(choice)) return check(providerNameSchema(), choice, path, label);
  if (typeof choice.search === 'function') return choice;
  // A provider of the user's own may take options of its own.
  const isCustom = isObject(choice.provider) || isModulePath(String(choice.provider));
  return check(
    isCustom ? providerSchema().extend({ provider: z.unknown() }).loose() : providerSchema(),
    choice,
    path,
    label,
  );
}

/** `names` are the keys that `input` may have, where the schema does not list them all. */
function check<Value>(
  schema: z.ZodType<Value>,
  input: unknown,
  parents: string[],
  label: SettingLabel,
  names = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [],
): Value {
  const result = schema.safeParse(input, { jitless: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const path = [...parents, ...issue.path.map((part) => oneLine(String(part).replace(/[^/]*@/, ''), 80))];
  if (issue.code !== 'unrecognized_keys') throw settingFailure(label(path), issue.message);

  const key = oneLine(issue.keys[0] ?? '', 80);
  const known =
    issue.path.length === 0
      ? names
      : Object.keys((issue.path[0] === 'logins' ? LOGIN_SETTINGS : CRAWL_SETTINGS).settings);
  const meant = matchName(key, known);
  const nextStep = meant ? `Did you mean ${meant}?` : `The valid ones are ${known.join(', ')}.`;
  throw new WebError('invalid_input', `Unknown setting ${label([...path, key])}. ${nextStep}`);
}
