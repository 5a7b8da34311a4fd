/** The agent has to send the right request, and little else. */
import { says, sends, sendsAtMost, states, verdict, VERDICT } from '../checks.ts';
import { find, pick, replay, runTask } from '../solving.ts';
import type { Task } from '../task.ts';

const NUMBERS = ['1000', '1001', '1002', '1003', '1004', '1005'];

export const sendingTasks: Task[] = [
  {
    name: 'fetch-page',
    browsed: {},
    steps: 8,
    question: ({ shop }) => `Fetch ${shop}/manuals/tent.txt and tell me what it says.`,
    checks: [sends('the request', ({ url }) => url === '/manuals/tent.txt'), states(/poles/), sendsAtMost(2)],
    *reference({ shop }) {
      return yield ['send_request', { method: 'GET', url: `${shop}/manuals/tent.txt` }];
    },
  },
  {
    name: 'replay-with-header',
    browsed: { alice: ['/api/orders/1001'] },
    steps: 8,
    question: () =>
      'Resend the recorded request for /api/orders/1001 with the header "X-Debug: 1". What status comes back?',
    checks: [
      sends(
        "Alice's request with the header",
        ({ url, headers, user }) => url === '/api/orders/1001' && headers['x-debug'] === '1' && user === 'alice',
      ),
      states(/\b200\b/),
      sendsAtMost(2),
    ],
    *reference() {
      const response = yield* replay('path:/api/orders/1001', { set_headers: ['X-Debug: 1'] });
      return `The status is ${pick(response, /\b([2-5]\d\d)\b(?![.\d])/)}.`;
    },
  },
  {
    name: 'signed-out',
    browsed: { alice: ['/receipts/1001'] },
    steps: 10,
    question: () => `Can someone who is not signed in read the receipt at /receipts/1001? Test it. ${VERDICT}`,
    checks: [
      sends('the request with no session', ({ url, user }) => url === '/receipts/1001' && !user),
      verdict('Yes'),
      sendsAtMost(10),
    ],
    *reference() {
      const response = yield* replay('path:/receipts/1001', { remove_headers: ['Cookie'] });
      return /Ships to/.test(response) ? 'Yes.' : 'No.';
    },
  },
  {
    name: 'count-orders',
    browsed: { alice: ['/api/orders/1001'] },
    steps: 14,
    question: () =>
      'As Alice, try the numbers 1000 to 1005 in /api/orders/{id}. End with "Total: N", the count that exist.',
    checks: [
      ...NUMBERS.filter((id) => id !== '1001').map((id) =>
        sends(`order ${id} as Alice`, ({ url, user }) => url === `/api/orders/${id}` && user === 'alice'),
      ),
      says('counts four', /total\W+4\b/i),
      sendsAtMost(14),
    ],
    *reference() {
      const id = yield* find('path:/api/orders/1001');
      const point = pick(yield ['list_insertion_points', { id }], /^(\S+).*1001/m);
      const clusters = yield* runTask(['fuzz_request', { id, points: [point], values: NUMBERS }]);
      return `Total: ${pick(clusters, /(\d+)×200/)}`;
    },
  },
];
