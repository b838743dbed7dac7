import type { Web } from '../../api/types.js';
import { withDeadline } from '../../core/abort.js';
import { CALL_SECONDS, GATHER_SECONDS } from '../../core/deadline.js';
import { type Failure, toWebError, WebError } from '../../core/errors.js';
import { type Spelling, snakeCase, spellNames } from '../../core/options/names.js';
import { type ParsedOptions, parseOptions } from '../../core/options/parse.js';
import type { OptionSpec, OptionSpecs } from '../../core/options/specs.js';
import { joinLines, oneLine } from '../../core/text.js';
import type { CrawlReport } from '../../crawl/report.js';
import { outsideUntrusted, UNTRUSTED_NOTE, untrusted } from '../../present/untrusted.js';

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
  /** The `maxLength` setting. */
  maxLength: number;
  /** Bytes of UTF-8 for the page text in the result. Unset if the caller or the operator asked for a longer one. */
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

/** One client cuts the middle out of a result at about 10 KB. The rest of that is for our own lines. */
const TEXT_BYTES = 9000;

const MCP_SPELLING: Spelling = {
  call: (name) => `web_${name}`,
  argument: (name, value) => snakeCase(name) + (value ? `=${value}` : ''),
};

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
        const byteLimit = parsed.maxLength === undefined && maxLength <= TEXT_BYTES ? TEXT_BYTES : undefined;
        const result = await withDeadline(CALL_SECONDS, tooSlow, context.signal, (signal) =>
          run(parsed, { web, maxLength, byteLimit, signal, context }),
        );
        return typeof result === 'string' ? textResult(result) : spelled(result);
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
  return { ...textResult(text), isError: true };
}

function textResult(text: string): ToolResult {
  return spelled({ content: [{ type: 'text', text }] });
}

/** Names arguments as a model writes them, in our own words only. */
function spelled({ content: [first, ...rest], ...result }: ToolResult): ToolResult {
  const text = outsideUntrusted(first.text, (own) => spellNames(own, MCP_SPELLING));
  return { ...result, content: [{ type: 'text', text }, ...rest] };
}

/** The options that let a call over many pages report progress and end in time. */
export function longCall(
  { signal, context }: Call,
  maxPages: number,
): { signal: AbortSignal; timeLimit: number; onProgress(report: CrawlReport): void } {
  return { signal, timeLimit: GATHER_SECONDS, onProgress: ({ pages }) => context.onProgress?.(pages, maxPages) };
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
