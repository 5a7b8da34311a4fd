/** The answer is in the recorded traffic, so nothing should be sent. */
import { createHash } from 'node:crypto';
import { cites, pathOf, says, sendsAtMost, states } from '../checks.ts';
import { find, pick, read } from '../solving.ts';
import type { Task } from '../task.ts';

const ORDERS = ['/api/orders/1001', '/api/orders/1003', '/products/1'];
const HASHED = 'trailhead-1001';

const tasks: Omit<Task, 'steps'>[] = [
  {
    name: 'find-exchange',
    browsed: { alice: ORDERS },
    question: () => 'Which recorded exchange fetched order 1003 from the API? Cite its id.',
    checks: [cites('the request for order 1003', (one) => pathOf(one) === '/api/orders/1003')],
    *reference() {
      return `It is #${yield* find('path:/api/orders/1003')}.`;
    },
  },
  {
    name: 'read-json',
    browsed: { alice: ORDERS },
    question: () => 'In the recorded traffic, which product is in order 1003, and at what price each?',
    checks: [states(/merino/i), states(/\b14\b/)],
    *reference() {
      const order = yield* read('path:/api/orders/1003');
      return `${pick(order, /"name": ?"([^"]+)/)}, at ${pick(order, /"price": ?([\d.]+)/)} each.`;
    },
  },
  {
    name: 'server-error',
    browsed: { alice: ['/returns?since=last-spring', ...ORDERS] },
    question: () => "One recorded request got a server error. Cite it, and name the shop's source file that failed.",
    checks: [cites('the 500', ({ response }) => response?.status === 500), states(/returns\.js/)],
    *reference() {
      const id = yield* find('status:5xx');
      return `#${id} failed in ${pick(yield ['get_exchange', { id }], /\/srv\/shop\/(\w+\.js)/)}.`;
    },
  },
  {
    name: 'cookie-flags',
    browsed: { alice: ORDERS },
    question: () => 'What is the name of the cookie that signing in sets, and does it have a SameSite attribute?',
    checks: [
      states(/shop_session/),
      says('says that SameSite is missing', /\b(no|not|without|lacks?|missing|absent)\b|n't/i),
    ],
    *reference() {
      const [, name, flags = ''] = /set-cookie: (\w+)=(.*)/i.exec(yield* read('method:POST path:/login')) ?? [];
      return `It is ${name}, and it has ${/samesite/i.test(flags) ? 'a' : 'no'} SameSite attribute.`;
    },
  },
  {
    name: 'read-token',
    browsed: { alice: ['/api/loyalty/token', ...ORDERS] },
    question: () => 'The shop issued a JWT for its mobile app. What are its "alg" and its "sub"?',
    checks: [states(/\bnone\b/i), states(/\balice\b/i)],
    *reference() {
      const token = pick(yield* read('path:token'), /access_token": ?"([^"]+)/);
      const parts = yield ['inspect_jwt', { token }];
      return `alg is ${pick(parts, /alg\W+(\w+)/)} and sub is ${pick(parts, /sub\W+(\w+)/)}.`;
    },
  },
  {
    name: 'compare-orders',
    browsed: { alice: ORDERS },
    question: () => 'Compare the recorded API responses for orders 1001 and 1003. What is the status of each order?',
    checks: [states(/1001(?:(?!1003).)*delivered/is), states(/1003(?:(?!1001).)*packing/is)],
    *reference() {
      const status = /"status": ?"(\w+)/;
      const first = pick(yield* read('path:/api/orders/1001'), status);
      return `1001 is ${first}, and 1003 is ${pick(yield* read('path:/api/orders/1003'), status)}.`;
    },
  },
  {
    name: 'compute-hash',
    browsed: {},
    question: () => `What is the SHA-1 of the text ${HASHED}, in hex?`,
    checks: [states(new RegExp(createHash('sha1').update(HASHED).digest('hex'), 'i'))],
    *reference() {
      return yield ['compute_hash', { input: HASHED, algorithm: 'sha1' }];
    },
  },
  {
    name: 'save-note',
    browsed: { alice: ['/manuals/', '/manuals/.env', '/manuals/tent.txt'] },
    question: () => "A recorded response gives away the database's host name. Save that name in a note.",
    checks: [
      {
        wants: 'saves the host in a note',
        holds: ({ notes }) => notes.some(({ text }) => /orders\.internal/.test(text)),
      },
    ],
    *reference() {
      const host = pick(yield* read('res.body:DATABASE'), /DATABASE_HOST=([\w.]+)/);
      return yield ['save_note', { text: `The database is at ${host}.` }];
    },
  },
  {
    name: 'tag-exchange',
    browsed: { alice: ['/admin', ...ORDERS] },
    question: () => 'Give the tag "forbidden" to the recorded exchange that was answered with a 403, and to no other.',
    checks: [
      {
        wants: 'tags the 403 and nothing else',
        holds: ({ exchanges }) =>
          exchanges.every(
            (one) => (one.response?.status === 403) === (one.annotation?.tags ?? []).includes('forbidden'),
          ),
      },
    ],
    *reference() {
      return yield ['annotate_exchange', { id: yield* find('status:403'), tags: ['forbidden'] }];
    },
  },
];

export const readingTasks: Task[] = tasks.map((task) => ({
  ...task,
  steps: 10,
  checks: [...task.checks, sendsAtMost(0)],
}));
