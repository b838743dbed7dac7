import { WebError } from '../../core/errors.js';
import { parseOptions } from '../../core/options/parse.js';
import { oneLine } from '../../core/text.js';
import { type CommandContext, EXIT } from '../context.js';
import { describeSources } from '../settings-sources.js';

const PORT = { port: { type: 'integer', description: '', default: 8931, min: 0, max: 65_535 } } as const;

export async function run({ web, settings, settingsFile, flags, operands, signal }: CommandContext): Promise<number> {
  const [stray] = operands;
  if (stray)
    throw new WebError('invalid_input', `Unknown command "${oneLine(stray, 60)}". "webtrawl --help" lists them.`);
  const sources = describeSources(settingsFile);
  if (flags.http) {
    const { port } = parseOptions(PORT, { port: flags.port }, () => '--port');
    const { serveOverHttp } = await import('../../mcp/http/service.js');
    await serveOverHttp(web, settings, { host: String(flags.host ?? '127.0.0.1'), port, sources }, signal);
  } else {
    if (flags.port || flags.host)
      throw new WebError('invalid_input', '--port and --host are for the HTTP service. Add --http.');
    console.error(`webtrawl: ${sources}`);
    const { serveOverStdio } = await import('../../mcp/stdio.js');
    await serveOverStdio(web, settings, signal);
  }
  return EXIT.success;
}
