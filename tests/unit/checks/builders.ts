import { describe, expect, test } from 'vitest';
import { bodyText, textBody } from '../../../lib/core/body-text.ts';
import { PassiveScanner } from '../../../lib/core/checks/scanner.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';

const SITE = 'https://app.site.test';
export const RANDOM = 'q7Zk3vTn9XbW2mRc8LpD4hYs';
export const NOW = Date.UTC(2026, 5, 1);
export const SIGNED_IN = { Cookie: `theme=dark; session=${RANDOM}` };

const list = (headers) =>
  Object.entries(headers).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));

export function html(content = '', title = 'Home') {
  return `<!doctype html><html><head><title>${title}</title></head><body>${content}</body></html>`;
}

/** A page that the browser loaded, unless told otherwise. `sent` and `form` belong to the request. */
export function exchange({
  url = '/',
  status = 200,
  type = 'text/html',
  headers = {},
  body = html(),
  sent = {},
  form = '',
  incomplete,
  method = form ? 'POST' : 'GET',
  ...rest
} = {}) {
  const formType = form && { 'Content-Type': 'application/x-www-form-urlencoded' };
  return {
    id: 7,
    startedAt: NOW,
    durationMs: 1,
    source: 'browser',
    resourceType: type === 'text/html' ? 'document' : 'fetch',
    request: {
      method,
      url: url.startsWith('/') ? SITE + url : url,
      headers: list({ ...formType, ...sent }),
      body: textBody(form),
    },
    response: {
      status,
      statusText: '',
      protocol: 'h2',
      headers: list({ 'Content-Type': type, ...headers }),
      body: { ...textBody(body), incomplete },
    },
    ...rest,
  };
}

export const json = (value, rest = {}) => ({ type: 'application/json', body: JSON.stringify(value), ...rest });
export const script = (body, rest = {}) => ({ url: '/app.js', type: 'text/javascript', body, ...rest });
export const page = (content, rest = {}) => ({ body: html(content), ...rest });
export const scannerOf = (custom = []) => new PassiveScanner(custom, new Vault([]).lens);

const lines = ({ headers }) => headers.map((header) => header.join(': ')).join('\n');

export function expectHighlightsStand({ request, response }, observations) {
  const parts = {
    url: request.url,
    'request.headers': lines(request),
    'request.body': bodyText(request),
    'response.headers': lines(response),
    'response.body': bodyText(response),
  };
  for (const { part, text } of observations.flatMap(({ evidence }) => evidence[0].highlights)) {
    expect(parts[part]).toContain(text);
  }
}

/** What a check says of the last of these exchanges. */
function observe(id, story) {
  const scanner = scannerOf();
  const exchanges = [story].flat().map((each) => exchange(each));
  const observations = exchanges.map((each) => scanner.inspect(each)).at(-1);
  expect(scanner.failures).toEqual(new Map());
  expectHighlightsStand(exchanges.at(-1), observations);
  expect(JSON.stringify(observations.map(({ title, cause }) => [title, cause]))).not.toContain(RANDOM);
  return observations.filter(({ cause }) => cause.check === id);
}

/** Each case is an exchange, or a list of them of which the last is judged. */
export function testCheck(id, { flags, passes }) {
  describe(id, () => {
    test.each(Object.keys(flags))('flags %s', (name) => expect(observe(id, flags[name])).toHaveLength(1));
    test.each(Object.keys(passes))('passes %s', (name) => expect(observe(id, passes[name])).toEqual([]));
  });
}
