import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, vi } from 'vitest';
import { resolveSettings, runProgram, serveOverHttp } from '../../dist/internals.js';
import { available } from './server.js';
import { openWeb, pool, tempFolder, until } from './web.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const MODERN = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

export function hasProgram(name) {
  return available(
    name,
    (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name))),
  );
}

export function environment(extra = {}) {
  const usual = {
    WEBTRAWL_ALLOW_PRIVATE: '127.0.0.1',
    WEBTRAWL_RENDER: 'never',
    XDG_CACHE_HOME: tempFolder(),
    XDG_DATA_HOME: tempFolder(),
  };
  return { ...process.env, ...usual, ...extra };
}

/** Starts the built program. It is killed when the test ends. */
export function start(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { env: environment(env), cwd });
  const running = { child, stdout: '', stderr: '', exited: once(child, 'close').then(([code]) => code) };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      running[name] += chunk;
    });
  }
  onTestFinished(() => void child.kill('SIGKILL'));
  return running;
}

/** Runs the built program in a process of its own, which costs most of a CPU-second. */
export async function runProcess(args, { input = '', ...options } = {}) {
  const running = start(args, options);
  running.child.stdin.on('error', () => {}).end(input);
  const code = await running.exited;
  return { code, stdout: running.stdout, stderr: running.stderr };
}

let turn = Promise.resolve();

/**
 * Runs a command in this process, on the shared threads. Commands take turns, since each replaces the process's
 * arguments, variables, folder and output. One that needs stdin, or a variable that is read at start-up, gets a process.
 */
export function run(args, { env = {}, cwd = '.', input = undefined, onOutput = (_chunk) => {} } = {}) {
  if (input !== undefined || Object.keys(env).some((name) => /^(NODE_|HOME$|TZ$)/.test(name)))
    return runProcess(args, { env, cwd, input });
  const variables = environment(env);
  const result = turn.then(() => runHere(args, variables, cwd, onOutput));
  turn = result.catch(() => {});
  return result;
}

async function runHere(args, variables, folder, onOutput) {
  const [argv, env, cwd] = [process.argv, { ...process.env }, process.cwd()];
  const output = { stdout: '', stderr: '' };
  process.chdir(folder);
  const writes = Object.keys(output).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((chunk) => {
      output[name] += chunk;
      onOutput(chunk);
      return true;
    }),
  );
  process.argv = [process.execPath, MAIN, ...args];
  setVariables(variables);
  try {
    await runProgram({ signal: new AbortController().signal, pool });
    return { code: process.exitCode, ...output };
  } finally {
    for (const write of writes) write.mockRestore();
    Object.assign(process, { argv, exitCode: undefined });
    setVariables(env);
    process.chdir(cwd);
  }
}

function setVariables(variables) {
  for (const name of Object.keys({ ...process.env, ...variables })) {
    if (variables[name] === undefined) delete process.env[name];
    else process.env[name] = variables[name];
  }
}

async function connected(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args, options) => {
    const result = await client.callTool({ name, arguments: args }, options);
    return { ...result, text: result.content[0].text };
  };
  return { client, call };
}

/** The official client, talking to the built program over stdio. */
export async function connectStdio(env = {}, { nodeFlags = [], options = MODERN } = {}) {
  const parameters = { command: process.execPath, args: [...nodeFlags, MAIN], env: environment(env), stderr: 'pipe' };
  const transport = new StdioClientTransport(parameters);
  const connection = { transport, stderr: '' };
  transport.stderr.on('data', (chunk) => {
    connection.stderr += chunk;
  });
  return Object.assign(connection, await connected(new Client({ name: 'test', version: '1' }, options), transport));
}

/** `serve --http`, in a process of its own. */
export function startService(env = {}) {
  return listening(start(['serve', '--http', '--port', '0'], { env }));
}

/** The HTTP service in this process, on a real socket and the shared threads. It takes over stderr, so a test has one. */
export function startServiceHere(settings = {}) {
  const [service, web, stop] = [{ stderr: '' }, openWeb(settings), new AbortController()];
  const write = vi.spyOn(process.stderr, 'write').mockImplementation((chunk) => {
    service.stderr += chunk;
    return true;
  });
  const notes = vi.spyOn(console, 'error').mockImplementation((line) => process.stderr.write(`${line}\n`));
  const served = serveOverHttp(
    web,
    resolveSettings(settings),
    { host: '127.0.0.1', port: 0, sources: '' },
    stop.signal,
  );
  onTestFinished(async () => {
    stop.abort();
    await Promise.all([served, web.close()]);
    for (const spy of [write, notes]) spy.mockRestore();
  });
  return listening(service);
}

async function listening(service) {
  await until(() => expect(service.stderr).toContain('"listening"'));
  const [, url] = /"url":"([^"]+)"/.exec(service.stderr);
  const logs = () => service.stderr.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
  return Object.assign(service, { url, origin: new URL(url).origin, logs });
}

export function connectHttp(url, { token = undefined, options = MODERN } = {}) {
  const requestInit = token ? { headers: { authorization: `Bearer ${token}` } } : {};
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
  return connected(new Client({ name: 'test', version: '1' }, options), transport);
}
