import { errorMessage } from '../errors.ts';
import { memoized } from '../memoized.ts';
import type { TrafficRecord } from '../traffic/store.ts';

/** What became of one item in a file. `doubts` say what had to be assumed, and are among the exchange's remarks too. */
export type Reading = (TrafficRecord & { doubts: readonly string[] }) | { skipped: string };

/** The rest of the file cannot be read. What came before it is sound. */
export class DamagedFile extends Error {}

/** The last moment that has a four-digit year. */
export const LATEST_TIME = Date.UTC(10_000, 0) - 1;

const WEB_URL = /^(?:https?|wss?):\/\/[^/?#\\]+/i;

const rootOf = memoized((origin) => URL.parse(origin)?.href);

export function skippedFor(error: unknown): Reading {
  return { skipped: errorMessage(error) };
}

/** Spells the origin as the browser does, and leaves the rest alone: a path such as `/a/../b` is evidence. */
export function webUrl(written: string): string {
  const text = written.trim();
  const origin = WEB_URL.exec(text)?.[0];
  const root = origin && rootOf(origin);
  if (!origin || !root) throw new Error('its URL is not a complete http, https, ws or wss address');
  const rest = text.slice(origin.length);
  return root + (rest.startsWith('/') ? rest.slice(1) : rest);
}

/** The browser's name for an HTTP version, however a tool wrote it. */
export const protocolName = memoized((version): string => {
  const name = version.trim().toLowerCase();
  const major = /^(?:h|http\/)([23])(?:\.0|-\w+)?$/.exec(name)?.[1];
  if (major) return `h${major}`;
  return name === 'unknown' ? '' : name;
});

export function cannotHaveBody(method: string, status: number): boolean {
  return method === 'HEAD' || status < 200 || status === 204 || status === 205 || status === 304;
}
