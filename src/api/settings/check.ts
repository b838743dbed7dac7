import * as z from 'zod';
import { WebError } from '../../core/errors.js';
import { asBoolean, asJson } from '../../core/options/coerce.js';
import { matchName } from '../../core/options/names.js';
import { oneLine } from '../../core/text.js';
import { isModulePath } from '../../search/choice.js';
import {
  cacheSchema,
  crawlSchema,
  indexSchema,
  loginSchema,
  providerNameSchema,
  providerOptions,
  settingsSchema,
  siteSchema,
  sitesSchema,
} from './schema.js';
import type { WebSettings } from './types.js';

/** Names a setting as its source spells it, such as `timeout in /etc/webtrawl.json` or `WEBTRAWL_TIMEOUT`. */
type SettingLabel = (path: string[]) => string;

const customProviderOptions = providerOptions.extend({ provider: z.unknown() }).loose();

/** Checks one source of settings, and brings its values into their usual form. */
export function checkSettings(input: unknown, label: SettingLabel): WebSettings {
  if (!isObject(input)) throw settingFailure(label([]), 'be an object');
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== null && value !== '');
  const { search, cache, index, sites, ...plain } = check(settingsSchema, Object.fromEntries(given), [], label);
  const settings: WebSettings = plain;
  if (search !== undefined) settings.search = checkSearch(asJson(search), ['search'], label) as WebSettings['search'];
  if (cache !== undefined) settings.cache = checkGroup(cacheSchema, cache, ['cache'], label);
  if (index !== undefined) settings.index = checkGroup(indexSchema, index, ['index'], label);
  if (sites !== undefined) {
    const named = Object.entries(check(sitesSchema, asJson(sites), ['sites'], label)).filter(
      ([, site]) => site !== undefined,
    );
    settings.sites = Object.fromEntries(
      named.map(([name, site]) => [name, checkGroup(siteSchema, site, ['sites', name], label)]),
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
function checkGroup<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  path: string[],
  label: SettingLabel,
): z.infer<Schema> | boolean {
  const group = asJson(asBoolean(given));
  if (typeof group === 'boolean') return group;
  if (!isObject(group)) throw settingFailure(label(path), `be false or { ${Object.keys(schema.shape).join(', ')} }`);
  return check(schema, group, path, label) as z.infer<Schema>;
}

function checkSearch(choice: unknown, path: string[], label: SettingLabel): unknown {
  if (Array.isArray(choice) && path.length === 1) {
    return choice.map((each, index) => checkSearch(each, [...path, String(index)], label));
  }
  if (!isObject(choice)) return check(providerNameSchema, choice, path, label);
  if (typeof choice.search === 'function') return choice;
  // A provider of the user's own may take options of its own.
  const isCustom = isObject(choice.provider) || isModulePath(String(choice.provider));
  return isCustom ? check(customProviderOptions, choice, path, label) : check(providerOptions, choice, path, label);
}

function check<Value>(schema: z.ZodType<Value>, input: unknown, parents: string[], label: SettingLabel): Value {
  const result = schema.safeParse(input, { jitless: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const path = [...parents, ...issue.path.map((part) => oneLine(String(part).replace(/[^/]*@/, ''), 80))];
  if (issue.code !== 'unrecognized_keys') throw settingFailure(label(path), issue.message);

  const key = oneLine(issue.keys[0] ?? '', 80);
  const owner = issue.path.length === 0 ? schema : issue.path[0] === 'logins' ? loginSchema : crawlSchema;
  const known = owner instanceof z.ZodObject ? Object.keys(owner.shape) : [];
  const meant = matchName(key, known);
  const nextStep = meant ? `Did you mean ${meant}?` : `The valid ones are ${known.join(', ')}.`;
  throw new WebError('invalid_input', `Unknown setting ${label([...path, key])}. ${nextStep}`);
}
