import { WebError } from '../../core/errors.js';

export function clicksRefused(origin: string): WebError {
  const message = `Clicks are refused on ${origin}, where they would act in the user's name. Leave out \`click\`, or ask the operator to set allowClicks for that origin in the logins setting.`;
  return new WebError('blocked', message);
}
