import { Console } from 'node:console';
import { type Failure, toWebError } from '../errors.js';

// stdout belongs to the protocol, whatever a library prints.
globalThis.console = new Console(process.stderr);

export interface TaskCall {
  module: string;
  name: string;
  /** Without it, the task's module is only loaded. */
  input?: unknown[];
}

export type TaskReply = { value: unknown } | { failure: Failure };

const modules = new Map<string, Record<string, (...input: unknown[]) => unknown>>();

export default async function runTasks(calls: TaskCall[]): Promise<TaskReply[]> {
  const replies: TaskReply[] = [];
  for (const call of calls) replies.push(await runTask(call));
  return replies;
}

async function runTask({ module, name, input }: TaskCall): Promise<TaskReply> {
  try {
    if (!modules.has(module)) modules.set(module, await import(module));
    return { value: input && (await modules.get(module)?.[name]?.(...input)) };
  } catch (error) {
    return { failure: toWebError(error).toJSON() };
  }
}
