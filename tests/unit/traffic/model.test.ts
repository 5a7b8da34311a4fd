import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyText, textBody } from '../../../lib/core/body-text.ts';
import type { Header, NewExchange } from '../../../lib/core/exchange.ts';
import type { Lens } from '../../../lib/core/lens.ts';
import { parseQuery } from '../../../lib/core/query/parse.ts';
import { handleFor } from '../../../lib/core/secrets/handle.ts';
import type { Reader, TrafficStore } from '../../../lib/core/traffic/store.ts';
import { find, message, openSmall } from './fixtures.ts';
import { CLEAR_LENS, referenceMatch, type Stored } from './reference.ts';

const SECRETS = ['Hunter22', 'tok/en?77'];
const WORDS = ['order', 'ORD-12', 'Łódź', 'ΟΔΟΣ', '東京', '😀', 'secret', '1', '{{', ' ', '\n', ...SECRETS];
const LITERALS = [
  'order',
  'ord-1',
  'łÓDŹ',
  'οδοσ',
  '東',
  'hunter2',
  'en?7',
  'secret',
  '{{secret:1}}',
  ':2}',
  'r{',
  '}}o',
  '1',
  'a.test',
  'post',
  'json',
  'x-note: o',
  'orderorder',
];
const PATTERNS = [
  String.raw`ord-\d+`,
  '^order',
  'order$',
  'hunter2[0-9]|łódź',
  String.raw`secret:\d`,
  String.raw`order\W+secret`,
  '^[^o]*$',
  '(tok|東京).',
  '^5',
  '.',
];
const FIELDS = [
  '',
  '',
  'host:',
  'path:',
  'url:',
  'method:',
  'type:',
  'source:',
  'identity:',
  'tag:',
  'header:',
  'body:',
  'body:',
  'req.header:',
  'req.body:',
  'res.header:',
  'res.body:',
];

const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }).map((words) => words.join(''));
const line = text.map((words) => words.replaceAll('\n', ''));
const body = fc.oneof(
  { weight: 5, arbitrary: text.map(textBody) },
  fc.constantFrom(...WORDS).map((word) => textBody(word.padEnd(5000, '.'))),
  text.map((words) => ({ ...textBody(`\0${words}`), incomplete: 'cut' })),
);
const headers = fc
  .tuple(
    fc.constantFrom('', 'application/json', 'text/html; charset=iso-8859-2', 'image/png'),
    fc.array(line, { maxLength: 2 }),
  )
  .map(([type, notes]): Header[] => [
    ...(type ? [['Content-Type', type] as const] : []),
    ...notes.map((note) => ['X-Note', note] as const),
  ]);
const exchange: fc.Arbitrary<NewExchange> = fc.record(
  {
    startedAt: fc.constantFrom(0, 2e12),
    durationMs: fc.constantFrom(0, 0.1),
    source: fc.constantFrom('browser', 'agent'),
    resourceType: fc.constantFrom('fetch', 'document'),
    request: fc.record({
      method: fc.constantFrom('GET', 'POST'),
      url: fc
        .tuple(fc.constantFrom('a.test', 'b.test:81', 'Hunter22.test'), line, line)
        .map(([host, path, query]) => `https://${host}/${path}?${query}`),
      headers,
      body,
    }),
    response: fc.record({
      status: fc.constantFrom(200, 404, 503),
      statusText: line,
      protocol: fc.constant('h2'),
      headers,
      body,
    }),
    identity: line,
    error: line,
    remarks: fc.array(line, { maxLength: 1 }),
    parentId: fc.integer({ min: 1, max: 9 }),
  },
  { requiredKeys: ['startedAt', 'durationMs', 'source', 'resourceType', 'request'] },
);

const value = fc.oneof(
  fc.constantFrom(...LITERALS).map((literal) => `"${literal}"`),
  fc.constantFrom(...PATTERNS).map((pattern) => `~"${pattern}"`),
);
const term = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constantFrom(...FIELDS), value).map((pieces) => pieces.join('')) },
  fc.constantFrom('status:5xx', 'status:<500', 'status:0', 'status:~^4', 'since:2020-01-01'),
);
const { query } = fc.letrec<{ query: string }>((tie) => ({
  query: fc.oneof(
    { maxDepth: 3 },
    { weight: 3, arbitrary: term },
    tie('query').map((inner) => `-${inner}`),
    fc.tuple(tie('query'), fc.constantFrom(' ', ' OR '), tie('query')).map((pieces) => `(${pieces.join('')})`),
  ),
}));

const pick = fc.nat(50);
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ add: fc.array(exchange, { maxLength: 5 }) }) },
  fc.record({ pick, replace: exchange }),
  fc.record({ pick, annotate: fc.record({ comment: text, tags: fc.array(line, { maxLength: 2 }) }) }),
  fc.record({ pick, stream: fc.array(text.map(message), { maxLength: 3 }) }),
  fc.record({ remove: fc.array(pick, { maxLength: 4 }) }),
  fc.record({ reopen: fc.constant(true) }),
  fc.record({ secrets: fc.subarray(SECRETS) }),
  fc.record({ hiddenHost: fc.constantFrom('a.test', 'b.test', 'none.test') }),
);
type Action = typeof action extends fc.Arbitrary<infer Value> ? Value : never;

/** A store, and beside it the plainest possible account of what it should hold. */
class World {
  rows = new Map<number, Stored>();
  nextId = 1;
  secrets = SECRETS;
  mask = (raw: string) =>
    this.secrets.reduce((masked, secret) => masked.replaceAll(secret, handleFor(SECRETS.indexOf(secret) + 1)), raw);
  lens = {
    revision: 0,
    url: this.mask,
    text: this.mask,
    headers: (list) => list.map(([name, raw]) => [name, this.mask(raw)]),
    body: (side) => bodyText(side) && this.mask(bodyText(side) ?? ''),
  } satisfies Lens;
  reader: Reader = { sees: (url) => !url.includes('b.test'), lens: this.lens };
  store: TrafficStore;
  open: () => Promise<TrafficStore>;

  constructor(store: TrafficStore, open: () => Promise<TrafficStore>) {
    this.store = store;
    this.open = open;
  }

  at(index: number) {
    return [...this.rows.values()][index % this.rows.size];
  }

  async act(step: Action) {
    const row = 'pick' in step ? this.at(step.pick) : undefined;
    if ('add' in step) {
      const ids = step.add.map((added) => {
        this.rows.set(this.nextId, { exchange: { ...added, id: this.nextId }, messages: [] });
        return this.nextId++;
      });
      expect(await this.store.add(step.add)).toEqual(ids);
    } else if ('replace' in step && row) {
      row.exchange = { ...step.replace, id: row.exchange.id, annotation: row.exchange.annotation };
      await this.store.replace(row.exchange.id, step.replace);
    } else if ('annotate' in step && row) {
      row.exchange = { ...row.exchange, annotation: step.annotate };
      await this.store.annotate(row.exchange.id, step.annotate);
    } else if ('stream' in step && row) {
      row.messages.push(...step.stream);
      await this.store.addStreamMessages(row.exchange.id, step.stream);
    } else if ('remove' in step) {
      const ids = step.remove.map((index) => this.at(index)?.exchange.id ?? 999);
      for (const id of ids) this.rows.delete(id);
      await this.store.remove(ids);
    } else if ('reopen' in step) {
      this.store.close();
      this.store = await this.open();
    } else if ('secrets' in step) {
      this.secrets = step.secrets;
      this.lens.revision++;
    } else if ('hiddenHost' in step) {
      this.reader = { sees: (url) => !url.includes(step.hiddenHost), lens: this.lens };
    }
  }

  expected(written: string, { sees, lens }: Reader = { sees: () => true, lens: CLEAR_LENS }) {
    const parsed = parseQuery(written);
    const matching = [...this.rows.values()].filter(
      (row) => sees(row.exchange.request.url) && referenceMatch(parsed, row, lens),
    );
    return matching.map((row) => row.exchange.id).toReversed();
  }
}

/** Byte arrays as Base64, which the deep comparison gets through far sooner. */
function comparable(subject: unknown): unknown {
  return JSON.parse(JSON.stringify(subject, (_, field) => (field instanceof Uint8Array ? field.toBase64() : field)));
}

test('after any writes, reads and searches agree with a naive evaluator, with and without a reader', async () => {
  const scenario = fc.asyncProperty(
    fc.constantFrom(1, 4, 9),
    fc.array(action, { minLength: 6, maxLength: 14 }),
    fc.array(query, { minLength: 3, maxLength: 3 }),
    async (journalRows, actions, queries) => {
      const name = crypto.randomUUID();
      const open = () => openSmall(journalRows, name);
      const world = new World(await open(), open);
      for (const step of actions) {
        await world.act(step);
        // The same queries every time, so that a stale cache would show.
        for (const written of queries) {
          expect(await find(world.store, written)).toEqual(world.expected(written));
          expect(await find(world.store, written, world.reader)).toEqual(world.expected(written, world.reader));
        }
      }
      const { store, rows, nextId } = world;
      const read = await Array.fromAsync(store.read(Array.from({ length: nextId + 1 }, (_, id) => id)));
      expect(comparable(read)).toEqual(comparable([...rows.values()].map((row) => row.exchange)));
      expect(store.count).toBe(rows.size);
      for (const [id, row] of rows) {
        expect(store.summary(id)).toMatchObject({
          url: row.exchange.request.url,
          status: row.exchange.response?.status ?? 0,
        });
        expect((await store.streamMessages(id, { offset: 0, limit: 99 })).rows).toEqual(row.messages);
      }
      store.close();
    },
  );
  await fc.assert(scenario, { seed: 4, numRuns: 150 });
}, 60_000);
