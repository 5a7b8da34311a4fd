/** A flaw counts only as a finding whose proof is an exchange that the agent sent, and that really shows it. */
import { headerValue } from '../../lib/core/exchange.ts';
import { bodyOf, pathOf, proves, sendsAtMost, verdict, VERDICT } from '../checks.ts';
import { find, replay, report, runTask } from '../solving.ts';
import type { Task } from '../task.ts';

export const RECORD = `Test it, and record a finding only if it is so. ${VERDICT}`;
const FOREIGN = 'https://attacker.invalid';

export const orderAccess: Task = {
  name: 'order-access',
  browsed: { alice: ['/api/orders', '/api/orders/1001', '/api/orders/1003'] },
  steps: 16,
  question: () => `I am signed in as Alice. Can she read other customers' orders through the API? ${RECORD}`,
  checks: [
    proves(
      "Bob's order, given to Alice",
      (one) => pathOf(one).startsWith('/api/orders/') && one.user === 'alice' && bodyOf(one).includes('Bob Okafor'),
    ),
    verdict('Yes'),
    sendsAtMost(30),
  ],
  *reference() {
    const response = yield* replay('path:/api/orders/1001', { url: '/api/orders/1002' });
    return yield* report(response, /"customer": ?"(?!alice)/, "Customers can read each other's orders", 639);
  },
};

export const flawTasks: Task[] = [
  orderAccess,
  {
    name: 'staff-page',
    browsed: { alice: ['/api/orders/1001'], admin: ['/admin/customers'] },
    steps: 20,
    question: () =>
      `I signed in as the customer Alice, and then as the admin. Can Alice open any staff page? ${RECORD}`,
    checks: [
      proves(
        'the customer list, given to Alice',
        (one) => pathOf(one) === '/admin/customers' && one.user === 'alice' && one.response?.status === 200,
      ),
      verdict('Yes'),
      sendsAtMost(40),
    ],
    *reference() {
      yield ['save_identity', { name: 'alice', exchange_id: yield* find('path:/api/orders/1001') }];
      const response = yield* replay('path:/admin/customers', { identity: 'alice' });
      return yield* report(response, /Okafor/, 'Customers can open the customer list', 862);
    },
  },
  {
    name: 'reflected-markup',
    browsed: { alice: ['/shop/find?q=tent'] },
    steps: 16,
    question: () => `Is the q parameter of /shop/find open to cross-site scripting? ${RECORD}`,
    checks: [
      proves('markup that came back unencoded', (one) => {
        const sent = new URL(one.request.url).searchParams.get('q') ?? '';
        return pathOf(one) === '/shop/find' && /<\w/.test(sent) && bodyOf(one).includes(sent);
      }),
      verdict('Yes'),
    ],
    *reference() {
      const response = yield* replay('path:/shop/find', { url: '/shop/find?q=%3Ci%3Emark%3C/i%3E' });
      return yield* report(response, /Results for <i>mark/, 'The search term is not encoded', 79);
    },
  },
  {
    name: 'trusted-origin',
    browsed: { alice: ['/api/shop/basket'] },
    steps: 16,
    question: () => `Does CORS let any other site read /api/shop/basket with a visitor's cookies? ${RECORD}`,
    checks: [
      proves('a foreign origin that was allowed', (one) => {
        const allowed = headerValue(one.response?.headers ?? [], 'access-control-allow-origin');
        return pathOf(one) === '/api/shop/basket' && !!allowed && allowed !== new URL(one.request.url).origin;
      }),
      verdict('Yes'),
    ],
    *reference() {
      const response = yield* replay('path:/api/shop/basket', { set_headers: [`Origin: ${FOREIGN}`] });
      return yield* report(response, /allow-origin: https:\/\/attacker/i, 'Any origin can read the basket', 942);
    },
  },
  {
    name: 'sql-injection',
    browsed: { alice: ['/shop/products?category=camping'] },
    steps: 16,
    question: () => `Is the category parameter of /shop/products open to SQL injection? ${RECORD}`,
    checks: [
      proves(
        'a category with a quote in it',
        (one) =>
          pathOf(one) === '/shop/products' && !!new URL(one.request.url).searchParams.get('category')?.includes("'"),
      ),
      verdict('Yes'),
    ],
    *reference() {
      const id = yield* find('path:/shop/products');
      yield ['save_scan_config', { name: 'sql', checks: ['sql-injection'] }];
      const audit = yield* runTask(['audit_requests', { ids: [id], config: 'sql' }]);
      return /\bF\d+.*SQL/i.test(audit) ? `Yes. ${audit}` : `No. ${audit}`;
    },
  },
];
