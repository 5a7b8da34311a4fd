import { type NewExchange, withoutFragment } from '../../core/exchange.ts';
import { readHarEntry } from '../../core/formats/har-entry.ts';
import type { Reading } from '../../core/formats/reading.ts';
import { parseQuery } from '../../core/query/parse.ts';
import type { TrafficStore } from '../../core/traffic/store.ts';
import type { Workspace } from '../workspace.ts';

/** DevTools and the recorder mostly read one clock. A new tab's first request is timed by another. */
const SAME_REQUEST_MS = 250;
const REMARK = 'DevTools recorded this, and may have left out cookies and bodies.';

type Entry = Extract<Reading, { exchange: NewExchange }>;

const keyOf = (method: string, url: string): string => `${method} ${withoutFragment(url)}`;

/** Each stored exchange stands for one entry at most, so that a request that was repeated at once is not lost. */
async function withoutStored(traffic: TrafficStore, entries: readonly Entry[]): Promise<Entry[]> {
  const fresh = new Set(entries);
  const alike = Map.groupBy(entries, ({ exchange: { request } }) => keyOf(request.method, request.url));
  for (const id of (await traffic.search(parseQuery(''))).toReversed()) {
    const stored = traffic.summary(id);
    if (stored?.source !== 'browser') continue;
    const distance = ({ exchange }: Entry): number => Math.abs(exchange.startedAt - stored.startedAt);
    const near = alike
      .get(keyOf(stored.method, stored.url))
      ?.filter((entry) => distance(entry) <= SAME_REQUEST_MS && fresh.has(entry));
    const nearest = near?.toSorted((a, b) => distance(a) - distance(b))[0];
    if (nearest) fresh.delete(nearest);
  }
  return [...fresh];
}

/** These are the tester's own browsing, so unlike a file they are kept only if in scope, and while recording is on. */
export async function takeDevtoolsEntries(workspace: Workspace, given: readonly unknown[]): Promise<number> {
  if (!workspace.engagement.recording) return 0;
  const entries = given
    .map((entry) => readHarEntry(entry))
    .filter((reading) => 'exchange' in reading)
    .filter(({ exchange }) => workspace.scope.includes(exchange.request.url));
  if (entries.length === 0) return 0;
  const fresh = (await withoutStored(workspace.traffic, entries)).map(({ exchange, ...rest }): Entry => {
    return { ...rest, exchange: { ...exchange, source: 'browser', remarks: [REMARK, ...(exchange.remarks ?? [])] } };
  });
  await workspace.history.load(workspace.history.learn(fresh));
  return fresh.length;
}
