import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { errorReply } from '../../lib/protocol/sessions.ts';
import { readPrivateFile, writePrivateFile } from '../private-file.ts';

const PROBE_TIMEOUT_MS = 10_000;

const instanceRecord = z.object({ version: z.literal(1), pid: z.number().int(), url: z.url(), token: z.string() });

/** A running `start` or `serve`, as the other commands reach it. */
export interface Instance {
  url: string;
  token: string;
}

/** The server answered, and said no. */
export class Refused extends Error {}

function instanceFile(dataDir: string): string {
  return join(dataDir, 'instance.json');
}

export function announceInstance(dataDir: string, { url, token }: Instance): Disposable {
  writePrivateFile(instanceFile(dataDir), { version: 1, pid: process.pid, url, token });
  return { [Symbol.dispose]: () => rmSync(instanceFile(dataDir), { force: true }) };
}

/** The instance that is running on this data folder. Rejects with what to do when there is none. */
export async function findInstance(dataDir: string): Promise<Instance> {
  const record = readPrivateFile(instanceFile(dataDir), instanceRecord);
  if (record && (await answers(record))) return record;
  throw new Error(
    `Sidescope is not running on the data folder ${dataDir}. ` +
      'Run "sidescope start" (in a checkout, "npm start"), or give the --data-dir that it was started with.',
  );
}

async function answers(record: z.infer<typeof instanceRecord>): Promise<boolean> {
  try {
    // Throws if the process has gone, so that the token is not sent to whatever has taken its port since.
    process.kill(record.pid, 0);
    await request(record, '/api/v1/model', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    return true;
  } catch {
    return false;
  }
}

interface RequestOptions {
  /** Makes it a POST. */
  json?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export async function request(
  { url, token }: Instance,
  path: string,
  { json, headers, signal }: RequestOptions,
): Promise<Response> {
  const response = await fetch(new URL(path, url), {
    ...(json !== undefined && { method: 'POST', body: JSON.stringify(json) }),
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', ...headers },
    signal,
  }).catch((cause: unknown) => {
    throw serverLost(url, cause);
  });
  if (response.ok) return response;
  const reply = errorReply.safeParse(await response.json().catch(() => undefined));
  throw new Refused(reply.data?.error ?? `The server at ${url} answered with status ${response.status}.`);
}

export function serverLost(url: string, cause: unknown): Error {
  return new Error(`The Sidescope server at ${url} has stopped answering. Start it again.`, { cause });
}
