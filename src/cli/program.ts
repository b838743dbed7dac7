import { Command } from 'commander';
import { CRAWL_OPTIONS } from '../api/crawl/options.js';
import { FETCH_OPTIONS } from '../api/fetch/options.js';
import { GREP_OPTIONS } from '../api/grep/options.js';
import { INDEX_ADD_OPTIONS, INDEX_REFRESH_OPTIONS, RECALL_OPTIONS } from '../api/recall/options.js';
import { SEARCH_OPTIONS } from '../api/search/options.js';
import { settingPaths } from '../api/settings/schema.js';
import type { OptionSpecs } from '../core/options/specs.js';
import { VERSION } from '../core/version.js';
import type * as IndexCommands from './commands/index-sites.js';
import { addOptionFlags, addSettingFlags, flagSettings } from './flags.js';
import { formatHelp } from './help.js';
import { type Host, type Loader, runCommand } from './run-command.js';
import { SHADOWED } from './setting-flags.js';

const JSON_HELP = "Print the library's value as JSON";

const EXAMPLES = `
Examples:
  webtrawl fetch docs.python.org/3/library/asyncio-task.html --query "cancel a task"
  webtrawl grep -C 2 "SKIP LOCKED" https://www.postgresql.org/docs/current/ --max-pages 200
  webtrawl crawl https://sqlite.org/docs.html --out sqlite-docs
  webtrawl index add https://sqlite.org/docs.html && webtrawl recall "shrink the file | vacuum"

Exit status: 0 on success, 1 when search, grep or recall finds nothing, 2 on failure.`;

/** The commands and their flags. Each command's code loads only when it runs. */
export function createProgram(host: Host): Command {
  const program = new Command('webtrawl')
    .description(
      'The web for LLM agents: search, fetch, grep, crawl and recall. With no command, an MCP server on stdio.',
    )
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Add --help for the usage.')
    .addHelpText('after', EXAMPLES)
    .configureHelp({ formatHelp })
    .option('--config <file>', 'The settings file')
    .option('--help-settings', 'List the settings, which every command takes as flags');
  const paths = settingPaths();
  const shadowed = paths.filter(([name = '']) => SHADOWED.includes(name));
  const general = paths.filter((path) => !shadowed.includes(path));
  addSettingFlags(program, general).on('option:help-settings', () => {
    const listing = new Command('webtrawl').usage('<command> [settings]').helpOption(false).exitOverride();
    listing.description('A flag overrides the settings file (--config), which overrides the WEBTRAWL_* variables.');
    addSettingFlags(listing, general, 'For every command:');
    addSettingFlags(listing, shadowed, 'For serve, worker and doctor:').help();
  });

  function command(usage: string, description: string, load: Loader, specs?: OptionSpecs, parent = program): Command {
    const added = parent.command(usage, { isDefault: usage === 'serve' }).description(description);
    return added.action(async () => {
      const [common, flags] = [program.opts(), added.opts()];
      const overrides = flagSettings(specs ? common : { ...common, ...flags });
      const named = added.registeredArguments.map((argument, index) => [argument.name(), added.args[index]]);
      const input = Object.fromEntries(
        [...Object.entries(flags), ...named].filter(([name = '']) => specs && name in specs),
      );
      await runCommand(load, { config: common.config, overrides, input, flags, operands: added.args }, host);
    });
  }

  const serve = command('serve', 'Serve the tools over MCP, on stdio or HTTP', () => import('./commands/serve.js'))
    .allowExcessArguments()
    .option('--http', 'Serve Streamable HTTP at /mcp, with /healthz and /metrics')
    .option('--port <n>', 'The port for --http; 0 picks a free one (default: 8931)')
    .option('--host <address>', 'The interface for --http; any but loopback needs a token (default: 127.0.0.1)');
  addSettingFlags(serve, shadowed);

  const search = command('search <query...>', 'Search the web', () => import('./commands/search.js'), SEARCH_OPTIONS);
  addOptionFlags(search, SEARCH_OPTIONS).option('--json', JSON_HELP);

  const fetch = command(
    'fetch <urls...>',
    'Read pages as Markdown; - takes their URLs from stdin',
    () => import('./commands/fetch.js'),
    FETCH_OPTIONS,
  );
  addOptionFlags(fetch, FETCH_OPTIONS, { maxLength: 'uncut' })
    .option('-o, --out <file>', 'Save the screenshot, an image or a PDF as it came, or else the text')
    .option('--json', `${JSON_HELP}, one page a line`);

  command('extract <file>', 'Convert a local file, or stdin for -', () => import('./commands/extract.js'), {})
    .option('--url <url>', "The page's address, which makes its links absolute")
    .option('--whole-page', FETCH_OPTIONS.wholePage.description)
    .option('--selector <css>', FETCH_OPTIONS.selector.description)
    .option('--explain', 'Show each block with its score, its fate and why')
    .option('--json', JSON_HELP);

  const grep = command(
    'grep <pattern> <url>',
    'Find text in a page or site',
    () => import('./commands/grep.js'),
    GREP_OPTIONS,
  );
  addOptionFlags(grep, GREP_OPTIONS, { context: '0', maxMatches: 'all', caseSensitive: 'if the pattern has a capital' })
    .option('-l, --files-with-matches', 'Print only the URLs that match')
    .option('-i, --ignore-case', 'Ignore letter case')
    .option('--color <when>', 'auto, always or never (default: auto)')
    .option('--json', JSON_HELP);

  const crawl = command(
    'crawl <url>',
    'Survey, search or save a site',
    () => import('./commands/crawl.js'),
    CRAWL_OPTIONS,
  );
  addOptionFlags(crawl, CRAWL_OPTIONS, { maxPages: '10000 with --out', maxLength: 'uncut' })
    .option('-o, --out <dir>', 'Save one Markdown file a page; the same command resumes or refreshes it')
    .option('--force-remove', 'With --out, remove pages that are gone even if they are most of the folder')
    .option('--json', 'Print one page a line as JSON; with --out, a summary');

  const map = command('map <url>', "List a site's URLs, one a line", () => import('./commands/map.js'), CRAWL_OPTIONS);
  const mapFlags = { ...CRAWL_OPTIONS, query: { ...CRAWL_OPTIONS.query, description: 'List likely pages first' } };
  addOptionFlags(map, mapFlags, { maxLength: 'uncut' }).option('--json', JSON_HELP);

  const recall = command(
    'recall <query...>',
    'Search the pages read or added before',
    () => import('./commands/recall.js'),
    RECALL_OPTIONS,
  );
  addOptionFlags(recall, RECALL_OPTIONS).option('--json', JSON_HELP).allowUnknownOption();

  const index = program.command('index').description('Add, list, refresh or remove the sites that recall searches');
  const indexCommand = (
    name: keyof typeof IndexCommands,
    usage: string,
    description: string,
    specs: OptionSpecs = {},
  ): Command => {
    const load: Loader = async () => ({ run: (await import('./commands/index-sites.js'))[name] });
    const added = command(`${name} ${usage}`.trim(), description, load, specs, index);
    return addOptionFlags(added, specs).option('--json', JSON_HELP);
  };
  const { site: _site, ...refreshFlags } = INDEX_REFRESH_OPTIONS;
  indexCommand(
    'add',
    '<url-or-folder>',
    'Crawl a site and keep it, or take in a folder that crawl --out wrote',
    INDEX_ADD_OPTIONS,
  );
  indexCommand('list', '', 'Show the sites in the index');
  indexCommand('refresh', '[site]', 'Ask for the changed pages of one added site, or of all', refreshFlags);
  indexCommand('remove', '<site>', "Delete a host's or a URL prefix's pages from the index and the cache");
  indexCommand('clear', '', 'Empty the index and the cache');

  command(
    'login <url>',
    'Sign in to a site in a browser window, to read it as you',
    () => import('./commands/login.js'),
    {},
  );
  command('logout <url>', "Forget a site's login and the pages read with it", () => import('./commands/logout.js'), {});

  const cache = program.command('cache').description('Manage the HTTP cache');
  command(
    'clear',
    'Remove every cached response; the index stays',
    () => import('./commands/cache-clear.js'),
    {},
    cache,
  );

  const worker = command('worker', 'Take crawl jobs from Redis', () => import('./commands/worker.js'));
  addSettingFlags(worker.option('--concurrency <n>', 'Pages at once, over all hosts (default: 16)'), shadowed);

  const doctor = command(
    'doctor',
    'Show what is configured, and how to fix what is not',
    () => import('./commands/doctor.js'),
  );
  doctor.option('--online', 'Also send one real query to each search provider and site reader');
  addSettingFlags(doctor.option('--json', 'Print the checks as JSON'), shadowed);
  return program;
}
