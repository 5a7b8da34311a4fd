import * as fc from 'fast-check';
import { DEFAULT_RULES } from '../../../lib/core/engagement.ts';
import { exchange, message, request, SHOP } from '../secrets/builders.ts';

export const AT = Date.UTC(2026, 2, 9, 10, 30);

export function recorded(id, sent = request('/api/orders/7'), answer = message('{"owner":"bob"}'), rest = {}) {
  return { ...exchange(sent, answer), id, startedAt: AT, ...rest };
}

export function proof(exchangeId, ...highlights) {
  return { exchangeId, role: 'proof', highlights: highlights.map(([part, text]) => ({ part, text })) };
}

export function finding(fields = {}) {
  return {
    id: 1,
    title: 'Orders of other customers can be read',
    severity: 'high',
    confidence: 'firm',
    cwe: 639,
    cvss: 'CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:L/A:N',
    description: 'The order is served to any customer.',
    steps: ['Sign in as Alice.', 'Ask for order 7.'],
    remedy: 'Check whose order it is.',
    status: 'confirmed',
    author: 'tester',
    host: 'shop.example.test',
    instances: [{ method: 'GET', url: `${SHOP}/api/orders/7`, exchangeId: 1 }],
    moreInstances: false,
    evidence: [proof(1, ['response.body', '"owner":"bob"'])],
    retests: [],
    createdAt: AT,
    updatedAt: AT,
    ...fields,
  };
}

export function input({ exchanges = [recorded(1)], engagement = {}, coverage = {}, ...rest } = {}) {
  return {
    engagement: {
      name: 'Example Shop',
      authorisation: '',
      scope: [{ effect: 'include', text: 'shop.example.test' }],
      rules: DEFAULT_RULES,
      ...engagement,
    },
    findings: [finding()],
    exchange: async (id) => exchanges.find((each) => each.id === id),
    coverage: {
      routes: [],
      exchanges: 1,
      requestsSent: 0,
      identities: [],
      passiveChecks: [],
      unchecked: 0,
      ...coverage,
    },
    generatedAt: AT,
    lens: undefined,
    ...rest,
  };
}

/** An input in which every string that a target, a model or a user can write comes from `text`. */
export function inputOf(text, lens?) {
  const url = () => `${SHOP}/${text()}?q=${text()}`;
  const evidence = () => [{ ...proof(1, ['response.body', text()]), note: text() }, proof(2)];
  const headers = () => ({ [`X-${text()}`]: text() });
  const response = { ...message(text(), headers()), status: 200, statusText: text(), protocol: text() };
  response.body.incomplete = text();
  return input({
    lens,
    exchanges: [
      recorded(1, { ...request(url(), headers(), text()), method: text() }, undefined, { response, identity: text() }),
      recorded(2, undefined, undefined, { response: undefined, error: text() }),
    ],
    engagement: {
      name: text(),
      authorisation: text(),
      scope: [{ effect: 'exclude', text: url() }],
      rules: { ...DEFAULT_RULES, identifyingHeader: `X-Tester: ${text()}` },
    },
    coverage: {
      routes: [{ method: text(), url: url(), state: 'tested' }],
      identities: [{ name: text(), role: text() }],
      passiveChecks: [text()],
    },
    findings: [
      finding({
        ...Object.fromEntries(['title', 'cvss', 'description', 'remedy', 'host'].map((name) => [name, text()])),
        steps: [text(), text()],
        cause: { check: text(), key: text() },
        instances: [{ method: text(), url: url(), exchangeId: 1 }],
        evidence: evidence(),
        retests: [{ at: AT, verdict: 'still present', reason: text(), evidence: evidence() }],
      }),
    ],
  });
}

const SYNTAX = [
  ...'\n\n  \t\\`*_[]()<>|#-+=:!&"\'~%{}$@.1aé'.split(''),
  ...'``` ~~~ --- === 1. 2) &amp; </pre> <script> <!-- {0} [x]: [a](b) ![a](b) www.a.test a@b.test'.split(' '),
  'https://a.test/',
  '<img src=x>',
  '    ',
];
export const hostileText = fc
  .array(fc.constantFrom(...SYNTAX), { minLength: 1, maxLength: 12 })
  .map((pieces) => pieces.join(''))
  .filter((text) => text.trim() !== '');
