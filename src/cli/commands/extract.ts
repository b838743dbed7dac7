import { fromFailure, WebError } from '../../core/errors.js';
import { toWarnings } from '../../core/notice.js';
import type { ConvertOptions, Page } from '../../core/page.js';
import { byteSize } from '../../core/text.js';
import { WorkerPool } from '../../core/workers/pool.js';
import { ScanReader } from '../../fetch/scans/scan-reader.js';
import { TimeBudget } from '../../fetch/time-budget.js';
import { type KeptReading, runConversion } from '../../formats/run-conversion.js';
import type { Source } from '../../formats/source.js';
import { convertTask } from '../../formats/worker-tasks.js';
import { parseUrl } from '../../net/guard/url.js';
import { type CommandContext, EXIT, note, print, printJson } from '../context.js';
import { explainTask, formatExplanation } from '../explain.js';
import { readInput } from '../read-input.js';

export async function run({ settings, flags, operands: [file = '-'], signal }: CommandContext): Promise<number> {
  const selector = flags.selector === undefined ? undefined : String(flags.selector);
  if (flags.explain && (flags.wholePage || selector !== undefined))
    throw new WebError('invalid_input', '--explain describes the main content. Leave out --whole-page and --selector.');
  const pool = new WorkerPool();
  if (flags.explain) pool.warm(explainTask);
  else pool.warm(convertTask);
  try {
    const url = flags.url ? parseUrl(String(flags.url)).href : file.replace(/^-$/, '');
    const bytes = await readInput(file, settings.maxBytes, signal);
    if (bytes.length > settings.maxBytes)
      throw new WebError('too_large', `The input is larger than ${byteSize(settings.maxBytes)}. Raise --max-bytes.`);
    const contentType = /\.x?html?$/i.test(file) ? 'text/html' : undefined;
    const source = { url, contentType, bytes };
    const budget = new TimeBudget(settings.timeout, signal);
    if (flags.explain) {
      const extraction = await budget.run('converting the file', (limited) =>
        pool.run(explainTask, [source], { signal: limited }),
      );
      await (flags.json ? printJson(extraction) : print(formatExplanation(extraction.blocks)));
      return EXIT.success;
    }
    const options: ConvertOptions = { view: flags.wholePage ? 'whole' : 'main', selector };
    const kept: KeptReading = {};
    const convert = (recognised: Source['recognised'], awaitsOcr = false): Promise<Page> =>
      budget.run('converting the file', (limited) =>
        runConversion(pool, { ...source, recognised, awaitsOcr }, options, { signal: limited }, kept),
      );
    const page = await new ScanReader(settings, pool).read(await convert({}, true), {
      bytes,
      readsAll: true,
      budget,
      convert,
    });
    if (page.noText) throw fromFailure(page.noText);
    if (page.unmatched) throw fromFailure(page.unmatched);
    const { title, text: markdown, metadata, notices } = page;
    if (flags.json) await printJson({ title, markdown, ...metadata, ...toWarnings(notices) });
    else {
      await print(markdown);
      note(
        ...notices.map(({ text }) => text),
        page.shell &&
          page.notices.every(({ code }) => code !== 'hidden_content' && code !== 'structured_text') &&
          'This is an empty script shell: JavaScript builds its content. Use "webtrawl fetch".',
      );
    }
    return EXIT.success;
  } finally {
    await pool.close();
  }
}
