import type { Header } from '../../core/exchange.ts';
import { batched } from '../../core/waiting.ts';

type Rule = chrome.declarativeNetRequest.Rule;

/** What the browser adds to an extension's fetch, unless a rule takes it away. */
const ADDED_BY_BROWSER = [
  'accept',
  'accept-encoding',
  'accept-language',
  'origin',
  'sec-ch-ua',
  'sec-ch-ua-mobile',
  'sec-ch-ua-platform',
  'sec-fetch-dest',
  'sec-fetch-mode',
  'sec-fetch-site',
  'sec-fetch-storage-access',
  'user-agent',
];

/** Without `Location` the browser hands over a redirect's body. The others would make it contact further hosts. */
const HIDDEN_FROM_BROWSER = ['location', 'alt-svc', 'nel', 'report-to', 'reporting-endpoints'];

const KEEP_IDLE_MS = 250;

interface Lease {
  marker: string;
  installed: Promise<void>;
  users: number;
  id: number;
  expiry?: ReturnType<typeof setTimeout>;
}

const leases = new Map<string, Lease>();
let lastId = 0;
let leftoversRemoved = false;

const update = batched<Rule | number>(async (changes) => {
  // Session rules outlive a worker, and hold credentials.
  const present = leftoversRemoved ? [] : await chrome.declarativeNetRequest.getSessionRules();
  // The others are those of fenced tabs.
  const leftovers = present.filter(({ condition }) => condition.initiatorDomains);
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: [...leftovers.map(({ id }) => id), ...changes.filter((change) => typeof change === 'number')],
    addRules: changes.filter((change) => typeof change !== 'number'),
  });
  leftoversRemoved = true;
});

function headerRule(id: number, marker: string, headers: readonly Header[]): Rule {
  const given = new Set(headers.map(([name]) => name.toLowerCase()));
  return {
    id,
    condition: {
      urlFilter: marker,
      tabIds: [-1],
      initiatorDomains: [chrome.runtime.id],
      resourceTypes: ['xmlhttprequest'],
    },
    action: {
      type: 'modifyHeaders',
      requestHeaders: [
        ...headers.map(([header, value]) => ({ header, value, operation: 'set' as const })),
        ...ADDED_BY_BROWSER.filter((name) => !given.has(name)).map((header) => ({
          header,
          operation: 'remove' as const,
        })),
      ],
      responseHeaders: HIDDEN_FROM_BROWSER.map((header) => ({ header, operation: 'remove' })),
    },
  };
}

/**
 * `fetch` may not set `Cookie`, `Origin` and the like, so a session rule sets every header of the requests whose
 * URL fragment starts with `marker`. A fragment never reaches the server. Requests with equal headers share a rule.
 */
export function leaseHeaderRule(headers: readonly Header[]): Pick<Lease, 'marker' | 'installed'> & Disposable {
  const key = JSON.stringify(headers);
  const lease = leases.get(key) ?? install(headers);
  leases.set(key, lease);
  clearTimeout(lease.expiry);
  lease.users++;
  const remove = (): void => {
    leases.delete(key);
    // A rule that stays matches nothing, as its marker is never used again.
    update(lease.id).catch(() => {});
  };
  return {
    marker: lease.marker,
    installed: lease.installed,
    [Symbol.dispose]: () => {
      if (--lease.users === 0) lease.expiry = setTimeout(remove, KEEP_IDLE_MS);
    },
  };
}

function install(headers: readonly Header[]): Lease {
  const id = ++lastId;
  const marker = `#${crypto.randomUUID()}`;
  const installed = update(headerRule(id, marker, headers));
  // Its users await it later, when their turn comes.
  installed.catch(() => {});
  return { id, marker, users: 0, installed };
}
