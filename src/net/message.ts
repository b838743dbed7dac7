// A request and its response, in the parts that HTTP/1.1 and HTTP/2 share.

import type { Readable } from 'node:stream';
import { WebError } from '../core/errors.js';
import { byteSize } from '../core/text.js';

export type Headers = Record<string, string>;

export interface HttpRequest {
  url: URL;
  /** A POST may be sent twice, if a kept-alive connection turns out to be closed. */
  method?: 'GET' | 'POST';
  headers: Headers;
  body?: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  cookies: string[];
  /** Reads the body as sent, stopping as soon as it is longer than `limit`. */
  read(limit: number, pace?: ReadPace): Promise<Buffer>;
}

/** Hears the size of each piece of a body. Reading pauses for a promise that it gives, and fails with it. */
export type ReadPace = (bytes: number) => Promise<void> | undefined;

export type Receive<Result> = (response: HttpResponse) => Promise<Result>;

export type Send = <Result>(request: HttpRequest, receive: Receive<Result>) => Promise<Result>;

const SINGLE_FIELDS = /^(content-(type|length)|location|etag|last-modified|date|expires|age|retry-after|refresh)$/;

export function readHeaders(headersDistinct: NodeJS.Dict<string[]>): Pick<HttpResponse, 'headers' | 'cookies'> {
  const { 'set-cookie': cookies = [], ...fields } = headersDistinct;
  const headers: Headers = {};
  for (const [name, values = []] of Object.entries(fields)) {
    // Servers do repeat fields that allow one value only, and browsers then take the last.
    if (SINGLE_FIELDS.test(name)) headers[name] = values.at(-1) ?? '';
    // An agent's name in an X-Robots-Tag holds to the end of that header, so the headers must stay apart.
    else headers[name] = values.join(name === 'x-robots-tag' ? '\n' : ', ');
  }
  return { headers, cookies };
}

/** The bytes that arrive before the message ends, fails or passes `limit`. */
export function readUpTo(message: Readable, limit: number, pace?: ReadPace): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  let paused: Promise<unknown> = Promise.resolve();
  return new Promise((resolve, reject) => {
    const finish = (): void => void paused.then(() => Buffer.concat(chunks.splice(0))).then(resolve, reject);
    if (message.destroyed) return finish();
    message.on('close', finish).on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) return void message.destroy();
      const wait = pace?.(chunk.length);
      if (!wait) return;
      message.pause();
      paused = wait.then(() => message.resume());
      paused.catch(reject);
    });
  });
}

export function cutOff({ host }: URL, length: number, cause?: Error): WebError {
  const text = `The response from ${host} was cut off after ${byteSize(length)}, so it is incomplete. Try again.`;
  return new WebError('connection', text, { cause });
}
