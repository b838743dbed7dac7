import { Firecrawl } from 'firecrawl';
import { startServiceHere } from './program.js';

/** The service with the official Firecrawl client pointed at it. `post` sends a request as an app would, by hand. */
export async function startRest(settings = {}) {
  const service = await startServiceHere(settings);
  const key = settings.token ?? 'any-key';
  async function post(path, body, init = {}) {
    const response = await fetch(service.origin + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: typeof body === 'string' ? body : JSON.stringify(body),
      ...init,
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return Object.assign(service, { post, client: new Firecrawl({ apiKey: key, apiUrl: service.origin }) });
}
