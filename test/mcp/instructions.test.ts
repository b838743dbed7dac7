import { expect, it } from 'vitest';
import { connectHttp, MODERN, startServiceHere } from '../support/program.js';

it.each([
  [{ search: { provider: 'searxng', baseUrl: 'http://127.0.0.1:9' }, index: true }, 5, MODERN],
  [{ index: false }, 3, {}],
])('the instructions name just the tools that are served with %j', async (settings, count, options) => {
  const { client } = await connectHttp((await startServiceHere(settings)).url, { options });
  const { tools } = await client.listTools();
  const instructions = client.getInstructions();
  expect(tools).toHaveLength(count);
  expect(new Set(instructions.match(/web_\w+/g))).toEqual(new Set(tools.map(({ name }) => name)));
  expect(instructions.length).toBeLessThan(700);
});
