import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { run } from '../support/program.js';

const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));
const [npm, plugin, registry, bundle] = [
  'package.json',
  '.claude-plugin/plugin.json',
  'server.json',
  'manifest.json',
].map(read);

it('the manifests agree with package.json', () => {
  for (const { version } of [plugin, registry, registry.packages[0], bundle]) expect(version).toBe(npm.version);
  expect(registry).toMatchObject({ name: npm.mcpName, packages: [{ identifier: npm.name }] });
  expect(bundle.server.entry_point).toBe(npm.bin[plugin.mcpServers.webtrawl.command]);
  expect(bundle.compatibility.runtimes.node).toBe(npm.engines.node);
});

it('the variables that the manifests set exist, and may be left empty', async () => {
  const names = Object.keys(bundle.server.mcp_config.env);
  expect(registry.packages[0].environmentVariables.map(({ name }) => name)).toEqual(names);
  const { code, stdout } = await run(['doctor'], { env: Object.fromEntries(names.map((name) => [name, ''])) });
  expect(code).toBe(0);
  expect(stdout).toMatch(/ok +variables.*public addresses only/s);
});
