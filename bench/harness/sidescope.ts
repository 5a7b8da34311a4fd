import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { type Browser, chromium, type Page } from 'playwright-core';
import { z } from 'zod';
import { PANEL_PORT, type ToolResult } from '../../lib/core/worker-api.ts';
import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';
import { freePort, runProgram, scratch } from './local.ts';

export const MAIN = join(import.meta.dirname, '../../server/main.ts');

export interface Sidescope extends AsyncDisposable {
  client: Client;
  /** Attaching makes the browser report every request to Playwright, so it is kept out of timed browsing. */
  attach(): Promise<Browser>;
  /** The most that the extension's process has held, and what it holds now beside shared program code. */
  memoryMiB(): { peak: number; own: number };
}

export async function connectMcp(url: string, token: string): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}

export async function askTool(client: Client, name: string, args: Record<string, unknown>): Promise<ToolResult> {
  const { content, isError } = await client.callTool({ name, arguments: args }, { timeout: 600_000 });
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
  return { outcome: isError ? 'failed' : 'done', text };
}

export async function callTool(client: Client, name: string, args: Record<string, unknown> = {}): Promise<string> {
  return (await askTool(client, name, args)).text;
}

/** Linux only. */
function extensionMemory(dataDir: string): { peak: number; own: number } {
  const read = (pid: string, file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  const isOurs = (command: string): boolean => command.includes('--extension-process') && command.includes(dataDir);
  const status = read(readdirSync('/proc').find((pid) => isOurs(read(pid, 'cmdline'))) ?? '', 'status');
  const mib = (field: string): number => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  return { peak: mib('VmHWM'), own: mib('RssAnon') };
}

/** The real `sidescope start`, with an outside MCP client connected. */
export async function startSidescope(args: readonly string[]): Promise<Sidescope> {
  await using parts = new AsyncDisposableStack();
  const { path } = parts.use(scratch());
  const port = await freePort();
  const fixed = ['--headless', '--json', '--port', '0', '--debug-port', String(port), '--data-dir', path];
  const child = parts.use(runProgram(process.execPath, [MAIN, 'start', ...fixed, ...args]));
  if (!child.stdout) throw new Error('Sidescope has no output.');
  const [first] = await Promise.race([once(createInterface(child.stdout), 'line'), once(child, 'exit')]);
  const { mcpUrl, token } = z.object({ mcpUrl: z.string(), token: z.string() }).parse(JSON.parse(String(first)));
  const client = parts.adopt(await connectMcp(mcpUrl, token), (connected) => connected.close());
  const owned = parts.move();
  return {
    client,
    attach: () => chromium.connectOverCDP(`http://127.0.0.1:${port}`),
    memoryMiB: () => extensionMemory(path),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

export async function openView(browser: Browser, file: string): Promise<Page> {
  const [context] = browser.contexts();
  if (!context) throw new Error('The browser has no profile.');
  const page = await context.newPage();
  await page.goto(`${EXTENSION_ORIGIN}/${file}`);
  return page;
}

/** One request to the worker, as a view makes it. */
export function askWorker(page: Page, method: string, ...args: unknown[]): Promise<unknown> {
  return page.evaluate(
    ({ name, request }) =>
      new Promise((resolve, reject) => {
        const port = chrome.runtime.connect({ name });
        port.onMessage.addListener(({ type, value, message }) => {
          if (type === 'reply') resolve(value);
          if (type === 'error') reject(new Error(message));
        });
        port.onDisconnect.addListener(() => reject(new Error('The worker went before it answered.')));
        port.postMessage(request);
      }),
    { name: PANEL_PORT, request: { id: 1, method, args } },
  );
}
