import 'fake-indexeddb/auto';
import { textBody } from '../../../lib/core/body-text.ts';
import { EMPTY_BODY, type Header, type NewExchange, type StreamMessage } from '../../../lib/core/exchange.ts';
import { parseQuery } from '../../../lib/core/query/parse.ts';
import type { Reader, TrafficStore } from '../../../lib/core/traffic/store.ts';
import { loadTrafficStore } from '../../../lib/core/traffic/stored-traffic.ts';
import { openDisk } from '../../../lib/platform/traffic/idb-disk.ts';

interface Sketch {
  url?: string;
  method?: string;
  status?: number;
  type?: string;
  headers?: Header[];
  sent?: string;
  body?: string | Uint8Array<ArrayBuffer>;
}

export function exchange(sketch: Sketch = {}): NewExchange {
  const {
    url = 'https://shop.test/',
    method = 'GET',
    status = 200,
    type = 'text/plain',
    headers = [],
    sent,
    body = '',
  } = sketch;
  return {
    startedAt: 1000,
    durationMs: 1.5,
    source: 'browser',
    resourceType: 'fetch',
    request: { method, url, headers, body: sent === undefined ? EMPTY_BODY : textBody(sent) },
    response: {
      status,
      statusText: '',
      protocol: 'h2',
      headers: [['Content-Type', type]],
      body: typeof body === 'string' ? textBody(body) : { bytes: body },
    },
  };
}

export function message(text: string): StreamMessage {
  return { at: 1, direction: 'received', kind: 'text', body: textBody(text) };
}

/** Seals whenever the journal reaches `rows`; with 1, at every write. */
export async function openSmall(rows: number, name: string = crypto.randomUUID()): Promise<TrafficStore> {
  return loadTrafficStore(await openDisk(name), { rows, bytes: 1_000_000 });
}

export async function find(store: TrafficStore, query: string, reader?: Reader): Promise<number[]> {
  return [...(await store.search(parseQuery(query), { reader }))];
}
