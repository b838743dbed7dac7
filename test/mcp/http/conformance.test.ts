import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { startServiceHere } from '../../support/program.js';
import { tempFolder } from '../../support/web.js';

const SUITE = fileURLToPath(new URL('../../../node_modules/.bin/conformance', import.meta.url));
// The suite needs Node 22 or later. CI runs this file on Node 24.
const IS_OLD_NODE = Number.parseInt(process.versions.node, 10) < 22;

/** The scenarios that apply, and their checks that need the suite's own tools, a tool list that changes, or prompts and resources. */
const SCENARIOS = {
  'tools-list': [],
  'dns-rebinding-protection': [],
  'http-header-validation': [],
  'server-sse-multiple-streams': [],
  'server-initialize': [],
  ping: [],
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
    'sep-2575-server-sends-prompts-list-changed-on-subscription',
    'sep-2575-server-sends-tools-list-changed-on-subscription',
  ],
  caching: ['prompts-list', 'resources-list', 'resources-templates-list', 'resources-read'].map(
    (name) => `sep-2549-${name}-caching-hints`,
  ),
};

describe.skipIf(IS_OLD_NODE)('the official conformance suite', () => {
  it.each(Object.entries(SCENARIOS))('passes %s', async (scenario, inapplicable) => {
    const [{ url }, folder] = [await startServiceHere(), tempFolder()];
    await new Promise((resolve) =>
      execFile(process.execPath, [SUITE, 'server', '--url', url, '--scenario', scenario, '-o', folder], resolve),
    );
    const checks = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0], 'checks.json'), 'utf8'));
    expect(checks.length).toBeGreaterThan(inapplicable.length);
    // A skipped or warned check has not passed.
    const unmet = checks.filter(({ status }) => !['SUCCESS', 'INFO'].includes(status));
    expect(unmet.map(({ id }) => id)).toEqual(inapplicable);
  });
});
