// Calls one tool of a provider's hosted MCP server. These servers are stateless, so one POST does it, with no handshake.
import { tryParseJson } from '../../core/json.js';
import { at, listAt, textAt } from '../json.js';
import type { Reply } from '../reply.js';
import type { ApiRequest } from '../search-call.js';

export function toolCall(name: string, input: object): ApiRequest {
  return {
    headers: { accept: 'application/json, text/event-stream' },
    json: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } },
  };
}

/** The tool's result and its text. It throws for a JSON-RPC error, and for a result that is marked as one. */
export function readToolResult(reply: Reply): { result: unknown; text: string } {
  const messages = reply.json === undefined ? parseEventStream(reply.text) : [reply.json];
  const message = messages.find((each) => at(each, 'result') ?? at(each, 'error'));
  if (!message) throw reply.unreadable();
  const result = at(message, 'result');
  const text = listAt(result, 'content')
    .map((item) => textAt(item, 'text'))
    .find(Boolean);
  // Exa marks its limit so, with or without `isError`.
  if (at(result, '_meta', 'ai.exa/rateLimited')) throw reply.error('rate_limited', { quote: text });
  if (result && !at(result, 'isError')) return { result, text: text ?? '' };
  // The status is 200 whatever went wrong, so only the words tell a limit from another failure.
  const quote = text ?? (textAt(message, 'error', 'message') || reply.text);
  if (/rate.?limit|too many requests|\b429\b/i.test(quote)) throw reply.error('rate_limited', { quote });
  throw reply.failure('reported a failure. Try again, or use another provider.', { quote, retryable: true });
}

function parseEventStream(stream: string): unknown[] {
  return stream
    .replace(/\r\n?/g, '\n')
    .split('\n\n')
    .map((event) => event.split('\n').flatMap((line) => (line.startsWith('data:') ? line.slice('data:'.length) : [])))
    .map((data) => tryParseJson(data.join('\n')));
}
