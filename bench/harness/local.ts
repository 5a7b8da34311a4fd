import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen, stopListening } from '../../server/http/listen.ts';

export interface Site extends AsyncDisposable {
  origin: string;
  port: number;
}

export async function serve(listener: RequestListener): Promise<Site> {
  const server = createServer(listener);
  const { local } = await listen(server, '127.0.0.1', 0);
  return { origin: local.origin, port: Number(local.port), [Symbol.asyncDispose]: () => stopListening(server) };
}

export async function freePort(): Promise<number> {
  await using site = await serve(() => {});
  return site.port;
}

export function scratch(): { path: string } & Disposable {
  const path = mkdtempSync(join(tmpdir(), 'sidescope-bench-'));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}

/** A program that is ended, and waited for, when it is disposed of. */
export function runProgram(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): ChildProcess & AsyncDisposable {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], env: { ...process.env, ...env } });
  const exited = once(child, 'exit');
  return Object.assign(child, {
    [Symbol.asyncDispose]: async () => {
      child.kill();
      await exited;
    },
  });
}

export async function until<T>(what: string, probe: () => Promise<T | undefined | false>): Promise<T> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const value = await probe().catch(() => undefined);
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
