import { expect, it } from 'vitest';
import { spellSettings } from '../../build/cli/setting-flags.js';
import { run } from '../support/program.js';
import { failureOf, openWeb, page, site } from '../support/web.js';

it('help shows the commands first, and the settings on request', async () => {
  const { stdout } = await run(['--help']);
  expect(stdout).toMatch(/Commands:.*Options:.*--help-settings/s);
  expect(stdout + (await run(['serve', '--help'])).stdout).not.toMatch(/--cache-dir|--render/);
  for (const args of [['--help-settings'], ['fetch', '--help-settings']])
    expect(await run(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/--cache-dir.*--render/s) });
  expect((await run(['cache', 'clear', '--cache-dri', 'x'])).stderr).toContain('Did you mean --cache-dir?');
});

it('a refusal names a flag that works, while the library names the setting', async () => {
  const { origin, host } = await site({ '/': page('Otters') });
  const env = { WEBTRAWL_ALLOW_PRIVATE: undefined };
  const [, ...advice] = /pass (--allow-private) (\S+)\./.exec((await run(['fetch', origin], { env })).stderr);
  expect((await run(['fetch', origin, ...advice], { env })).stdout).toContain('Otters');
  const { message } = await failureOf(openWeb({ allowPrivate: [] }).fetch(origin));
  expect(message).toContain(`ask the operator to add "${host}" to allowPrivate`);
});

it.each([
  ['The operator can raise the maxBytes setting.', 'You can raise --max-bytes.'],
  ['OCR is off: the operator can set ocr to "auto".', 'OCR is off: you can pass --ocr auto.'],
  ['Or set proxy and trustProxy.', 'Or set --proxy and --trust-proxy.'],
  ['Or ask the operator to add "a$(b):80" to allowPrivate.', 'Or add "a$(b):80" to --allow-private.'],
])('rewords %s', (message, expected) => {
  expect(spellSettings(message)).toBe(expected);
});

it.each([
  'No match for "the timeout setting" in https://a.test/maxBytes.',
  'Unknown setting max_bytes in config.json. Did you mean maxBytes?',
  'Rendering is off (the render setting is "never"). Set index to true, or set sites.npm.apiUrl.',
])('keeps %s', (message) => {
  expect(spellSettings(message)).toBe(message);
});
