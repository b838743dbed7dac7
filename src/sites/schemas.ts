// Fields of an API's reply. One that a reader can do without is optional, so that a change to it fails nothing.

import * as z from 'zod';

export function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.optional().catch(undefined);
}

export const optionalText = optional(z.string());
export const optionalNumber = optional(z.number());
export const optionalFlag = optional(z.boolean());
/** A post's text, which is null if there is none. If the field is gone, the API has changed. */
export const bodyText = z
  .string()
  .nullable()
  .transform((text) => text ?? '');
