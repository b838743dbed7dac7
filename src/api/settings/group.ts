// A table of settings, from which a schema is built on demand. Building those of all settings takes longer than the rest
// of reading them, and a run is seldom given more than a few.
import * as z from 'zod';

export type Setting = readonly [schema: () => z.ZodType, description: string];

export interface Group<Settings extends Record<string, Setting> = Record<string, Setting>> {
  settings: Settings;
  /** The message for a value that is no object. */
  must?: string;
}

type Shape<Settings extends Record<string, Setting>> = {
  [Name in keyof Settings]: z.ZodOptional<ReturnType<Settings[Name][0]>>;
};

export type Checked<Each extends Group> = z.infer<z.ZodObject<Shape<Each['settings']>>>;

/** A strict object of optional settings. With `input`, it has only the settings that this value gives, and so suits no other. */
export function schemaOf<Each extends Group>(
  { settings, must }: Each,
  input?: unknown,
): z.ZodObject<Shape<Each['settings']>> {
  const wanted = Object.entries(settings).filter(([name]) => input === undefined || name in Object(input));
  const shape = wanted.map(([name, [schema, description]]) => [name, schema().describe(description).optional()]);
  return z.strictObject<Shape<Each['settings']>>(Object.fromEntries(shape), must);
}
