import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { estimateTokenCount } from 'tokenx';
import { type Call, JOBS, type Job } from './browsing/jobs.js';
import { installPeer, PEER, webtrawlServer } from './browsing/servers.js';
import { milliseconds, printTable, quantile } from './support/measure.js';
import { Stage } from './support/stage.js';

const ROUNDS = 3;

interface Cost {
  listTokens: number;
  resultTokens: number;
  seconds: number;
}

/** Starts a server, makes the calls, and checks the answer. The time includes the browser's start, but not the server's. */
async function measure(server: StdioServerParameters, calls: Call[], answer: string[]): Promise<Cost> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }));
  try {
    const { tools } = await client.listTools();
    const shownToModel = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    let results = '';
    const took = await milliseconds(async () => {
      for (const [name, input] of calls) {
        const { content, isError } = await client.callTool({ name, arguments: input });
        const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
        if (isError) throw new Error(`${name} failed: ${text}`);
        results += `${text}\n`;
      }
    });
    const missing = answer.find((words) => !results.includes(words));
    if (missing) throw new Error(`The results of ${calls.at(-1)?.[0]} lack "${missing}".`);
    return {
      listTokens: estimateTokenCount(JSON.stringify(shownToModel) + (client.getInstructions() ?? '')),
      resultTokens: estimateTokenCount(results),
      seconds: took / 1000,
    };
  } finally {
    await client.close();
  }
}

async function compare(job: Job, stage: Stage, peer: StdioServerParameters): Promise<(string | number)[][]> {
  const routes = new Map(Object.entries(job.routes()));
  const site = createServer((request, response) => {
    const route = routes.get(request.url?.split('?')[0] ?? '');
    if (route) route(request, response);
    else response.writeHead(404).end();
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const rivals = [
    { name: 'webtrawl', server: () => webtrawlServer(stage), calls: job.webtrawl(url) },
    { name: 'Playwright MCP, tools', server: () => peer, calls: job.peerTools(url) },
    { name: 'Playwright MCP, code', server: () => peer, calls: job.peerCode(url) },
  ].map((rival) => ({ ...rival, costs: [] as Cost[] }));
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const { server, calls, costs } of rivals) costs.push(await measure(server(), calls, job.answer));
    }
  } finally {
    site.close().closeAllConnections();
  }
  return rivals.map(({ name, calls, costs }) => {
    const median = (key: keyof Cost): number =>
      quantile(
        costs.map((cost) => cost[key]),
        0.5,
      );
    const [list, results] = [median('listTokens'), median('resultTokens')];
    return [job.name, name, calls.length, list, results, list + results, median('seconds')];
  });
}

/** Jobs behind a click or a scroll, beside Playwright MCP, both through the official MCP client. */
export function run({ only = '' }: { only?: string }): Promise<void> {
  return Stage.use(async (stage) => {
    const peer = installPeer(stage);
    const rows: (string | number)[][] = [];
    for (const job of JOBS.filter(({ name }) => name.toLowerCase().includes(only.toLowerCase()))) {
      rows.push(...(await compare(job, stage, peer)));
    }
    console.log(`Beside ${PEER}. Tokens are tokenx's estimate; each figure is the median of ${ROUNDS} rounds.\n`);
    printTable(['Job', 'Server', 'Calls', 'Tool list, tokens', 'Results, tokens', 'Together', 'Seconds'], rows);
  });
}
