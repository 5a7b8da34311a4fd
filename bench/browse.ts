import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { encode } from 'gpt-tokenizer';
import { findBrowser } from '../server/launch/find-browser.ts';
import { scratch } from './harness/local.ts';
import { heading, line } from './harness/report.ts';
import { callTool, openView, startSidescope } from './harness/sidescope.ts';
import { fromNpm } from './peers/install.ts';
import { type BrowsedSite, PAGE_COUNT, startBrowsedSite } from './workloads/short-browse.ts';

interface Contender {
  client: Client;
  visit(url: string): Promise<unknown>;
  /** The listing of all traffic, and then each exchange in it. */
  readAll(): Promise<string[]>;
  /** Without it, the only way to find a string is to read until it turns up. */
  find?(text: string): Promise<string>;
}

async function readListed(
  listing: string,
  idPattern: RegExp,
  read: (id: number) => Promise<string>,
): Promise<string[]> {
  const texts = [listing];
  for (const [, id] of listing.matchAll(idPattern)) texts.push(await read(Number(id)));
  return texts;
}

async function connectPeer(command: string, args: string[], running: AsyncDisposableStack): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { PATH: process.env.PATH ?? '', CI: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' };
  await client.connect(
    new StdioClientTransport({ command, args, env, cwd: running.use(scratch()).path, stderr: 'ignore' }),
  );
  return running.adopt(client, () => client.close());
}

const AS_ROOT = process.getuid?.() === 0;

const contenders: Record<string, (site: BrowsedSite, running: AsyncDisposableStack) => Promise<Contender>> = {
  Sidescope: async (site, running) => {
    const sidescope = running.use(await startSidescope(['--scope', site.origin]));
    const { client } = sidescope;
    const page = await openView(await sidescope.attach(), 'manifest.json');
    const search = (query: string, limit?: number): Promise<string> =>
      callTool(client, 'search_traffic', { query, limit });
    return {
      client,
      visit: (url) => page.goto(url),
      readAll: async () =>
        readListed(await search('', 1000), /^#(\d+)/gm, (id) => callTool(client, 'get_exchange', { id })),
      find: (text) => search(`body:${text}`),
    };
  },
  'chrome-devtools-mcp': async (_, running) => {
    const flags = [
      '--disable-background-networking',
      '--disable-component-update',
      ...(AS_ROOT ? ['--no-sandbox'] : []),
    ];
    const quiet = ['--no-usage-statistics', '--no-performance-crux', '--no-page-id-routing'];
    const args = [
      '--headless',
      '--isolated',
      ...quiet,
      `--executablePath=${findBrowser()}`,
      ...flags.map((flag) => `--chrome-arg=${flag}`),
    ];
    const client = await connectPeer(fromNpm('chrome-devtools-mcp', 'chrome-devtools-mcp'), args, running);
    const list = (): Promise<string> => callTool(client, 'list_network_requests', { includePreservedRequests: true });
    return {
      client,
      visit: (url) => callTool(client, 'navigate_page', { type: 'url', url }),
      readAll: async () =>
        readListed(await list(), /reqid=(\d+)/g, (reqid) => callTool(client, 'get_network_request', { reqid })),
    };
  },
  'Playwright MCP': async (_, running) => {
    const args = [
      '--headless',
      '--isolated',
      `--executable-path=${findBrowser()}`,
      ...(AS_ROOT ? ['--no-sandbox'] : []),
    ];
    const client = await connectPeer(fromNpm('@playwright/mcp', 'playwright-mcp'), args, running);
    const read = (index: number, part?: string): Promise<string> =>
      callTool(client, 'browser_network_request', { index, part });
    const list = (): Promise<string> => callTool(client, 'browser_network_requests', { all: true, static: true });
    return {
      client,
      visit: (url) => callTool(client, 'browser_navigate', { url }),
      readAll: async () =>
        readListed(
          await list(),
          /^(\d+)\. /gm,
          async (index) => (await read(index)) + (await read(index, 'response-body')),
        ),
    };
  },
};

export async function benchBrowse(): Promise<void> {
  heading(`A short browse: a sign-in, then ${PAGE_COUNT} pages of API calls`);
  line('', 'Bodies readable', 'Finding one string', 'Credentials shown', 'Tool definitions');
  for (const [name, start] of Object.entries(contenders)) {
    await using running = new AsyncDisposableStack();
    const site = running.use(await startBrowsedSite());
    const contender = await start(site, running);
    for (const path of ['/enter', ...Array.from({ length: PAGE_COUNT }, (_, page) => `/list?page=${page}`)]) {
      await contender.visit(site.origin + path);
      await sleep(500);
    }

    const texts = await contender.readAll();
    const all = texts.join('\n');
    const upToNeedle = texts
      .slice(0, texts.findIndex((text) => text.includes(site.needle)) + 1 || undefined)
      .join('\n');
    const searched = (await contender.find?.(site.needle)) ?? upToNeedle;
    const { tools } = await contender.client.listTools();
    const definitions = encode(
      JSON.stringify(
        tools.map((tool) => ({ name: tool.name, description: tool.description, input_schema: tool.inputSchema })),
      ),
    ).length;
    line(
      name,
      `${site.receipts.filter((receipt) => all.includes(receipt)).length} of ${site.receipts.length}`,
      `${searched.includes(site.needle) ? 'found' : 'not found'} in ${encode(searched).length} tokens`,
      `${site.credentials.filter((credential) => all.includes(credential)).length} of ${site.credentials.length}`,
      `${definitions} tokens, ${tools.length} tools`,
    );
  }
}
