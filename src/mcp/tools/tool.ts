import { DEFAULTS } from '../../api/settings/resolve.js';
import type { Web } from '../../api/types.js';
import { withDeadline } from '../../core/abort.js';
import { PRINT, type Print } from '../../core/budget.js';
import { CALL_SECONDS, GATHER_SECONDS } from '../../core/deadline.js';
import { type Failure, toWebError, WebError } from '../../core/errors.js';
import { snakeCase } from '../../core/options/names.js';
import { type ParsedOptions, parseOptions } from '../../core/options/parse.js';
import type { OptionSpec, OptionSpecs } from '../../core/options/specs.js';
import { joinLines, oneLine } from '../../core/text.js';
import type { CrawlReport } from '../../crawl/report.js';
import { spellForModel, UNTRUSTED_NOTE, untrusted } from '../../present/untrusted.js';

export type ToolContent = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

/** In the shape of an MCP tool result. The first item is always text. */
export type ToolResult = { content: [{ type: 'text'; text: string }, ...ToolContent[]]; isError?: boolean };

export interface ToolContext {
  signal?: AbortSignal;
  onProgress?(pagesRead: number, pagesAtMost: number): void;
  /** Told of the call's own failure, and of each page that failed within a call that succeeded. */
  onFailure?(failure: Failure): void;
}

export interface Tool {
  name: string;
  description: string;
  /** A flat JSON Schema. */
  inputSchema: {
    type: 'object';
    properties: Record<string, Record<string, string | number | string[] | { type: string }>>;
    required: string[];
  };
  annotations: { title: string; readOnlyHint: true; openWorldHint: boolean };
  /** Takes the model's arguments as they came. It never throws: a failure is a result with `isError`. */
  handler(input: unknown, context?: ToolContext): Promise<ToolResult>;
}

export interface Call {
  web: Web;
  /** The call's `maxLength`, or else the setting. */
  maxLength: number;
  /** For the whole text. Unset if the caller gave a length, or the operator set a longer one. */
  byteLimit: number | undefined;
  signal: AbortSignal;
  context: ToolContext;
}

export interface ToolDefinition<Specs extends OptionSpecs> {
  name: string;
  title: string;
  description: string;
  options: Specs;
  /** It never uses the network. */
  isOffline?: boolean;
  run(input: ParsedOptions<Specs>, call: Call): Promise<string | ToolResult>;
}

/** One client cuts the middle out of a result of 10,000 bytes. */
const BYTE_LIMIT = 9999;

export function defineTool<Specs extends OptionSpecs>(
  definition: ToolDefinition<Specs>,
): (web: Web, maxLength: number) => Tool {
  const { name, title, description, run } = definition;
  const options = offeredOptions(definition.options);
  const tooSlow = (): WebError =>
    new WebError('timeout', `${name} did not finish within ${CALL_SECONDS} s. Try again, or use another source.`);
  return (web, maxLength) => ({
    name,
    description: `${description} ${UNTRUSTED_NOTE}`,
    inputSchema: schemaOf(options, maxLength),
    annotations: { title, readOnlyHint: true, openWorldHint: !definition.isOffline },
    async handler(input: unknown, context: ToolContext = {}): Promise<ToolResult> {
      try {
        const parsed = parseOptions(options, Object(input), snakeCase);
        const byteLimit = parsed.maxLength === undefined && maxLength <= DEFAULTS.maxLength ? BYTE_LIMIT : undefined;
        const length = Number(parsed.maxLength ?? maxLength);
        const result = await withDeadline(CALL_SECONDS, tooSlow, context.signal, (signal) =>
          run(parsed, { web, maxLength: length, byteLimit, signal, context }),
        );
        return toToolResult(result);
      } catch (error) {
        return failureResult(toWebError(error), context);
      }
    },
  });
}

/** The options that a model is offered. The others are absent from its input, like any that it leaves out. */
export function offeredOptions<Specs extends OptionSpecs>(specs: Specs): Specs {
  return Object.fromEntries(Object.entries(specs).filter(([, spec]) => !spec.libraryOnly)) as Specs;
}

export function failureResult(error: WebError, context: ToolContext): ToolResult {
  context.onFailure?.(error.toJSON());
  const text = joinLines(oneLine(error.message, 1500), error.quote && untrusted(error.quote));
  return { ...toToolResult(text), isError: true };
}

function toToolResult(result: string | ToolResult): ToolResult {
  if (typeof result === 'string') return toToolResult({ content: [{ type: 'text', text: result }] });
  const [{ text }, ...images] = result.content;
  return { ...result, content: [{ type: 'text', text: spellForModel(text) }, ...images] };
}

/** The options that make a call's result fit the tool's limits, once `format` has worded it. */
export function fitted<Result>({ maxLength, byteLimit, signal }: Call, format: Print<Result>) {
  return { maxLength, byteLimit, signal, [PRINT]: (result: Result) => spellForModel(format(result)) };
}

/** The options that let a call over many pages report progress and end in time. */
export function longCall(
  { context }: Call,
  maxPages: number,
): { timeLimit: number; onProgress(report: CrawlReport): void } {
  return { timeLimit: GATHER_SECONDS, onProgress: ({ pages }) => context.onProgress?.(pages, maxPages) };
}

function schemaOf(specs: OptionSpecs, maxLength: number): Tool['inputSchema'] {
  const entries = Object.entries(specs);
  const property = (name: string, spec: OptionSpec): Tool['inputSchema']['properties'][string] => {
    const preset = name === 'maxLength' ? maxLength : spec.default;
    return {
      ...(spec.type === 'list' ? { type: 'array', items: { type: 'string' } } : { type: spec.type }),
      description: spec.description,
      ...(spec.choices && { enum: [...spec.choices] }),
      ...(preset !== undefined && { default: preset }),
    };
  };
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, spec]) => [snakeCase(name), property(name, spec)])),
    required: entries.filter(([, spec]) => spec.required).map(([name]) => snakeCase(name)),
  };
}
