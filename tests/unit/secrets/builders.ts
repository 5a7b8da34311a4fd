import { randomBytes } from 'node:crypto';
import { textBody } from '../../../lib/core/body-text.ts';
import type { Header, HttpRequest, NewExchange, Source } from '../../../lib/core/exchange.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';

export const SHOP = 'https://shop.example.test';
export const TOKEN = 'q7Zk3vTn9XbW2mRc8LpD4hYs';
export const FORM = 'application/x-www-form-urlencoded';

type Headers = Record<string, string>;

export function message(body = '', headers: Headers = {}) {
  return { headers: Object.entries(headers) as Header[], body: textBody(body) };
}

export function request(path: string, headers: Headers = {}, body = ''): HttpRequest {
  return { method: body ? 'POST' : 'GET', url: path.startsWith('/') ? SHOP + path : path, ...message(body, headers) };
}

export function exchange(sent: HttpRequest, answer = message(), source: Source = 'browser'): NewExchange {
  const response = { status: 200, statusText: 'OK', protocol: 'h2', ...answer };
  return { startedAt: 0, durationMs: 1, source, resourceType: 'fetch', request: sent, response };
}

export function vaultOf(...exchanges: NewExchange[]) {
  const vault = new Vault([]);
  for (const each of exchanges) vault.learn(each);
  return vault;
}

export function handleOf(vault: Vault, value: string) {
  const secret = vault.list().find((each) => each.value === value);
  if (!secret) throw new Error(`${value} was not learnt`);
  return `{{secret:${secret.id}}}`;
}

/** Shows every handle as a block, so that expectations do not depend on ids. */
export function blocks(text = '') {
  return text.replace(/\{\{secret:\d+\}\}/g, '█');
}

export function randomToken() {
  return randomBytes(16).toString('hex');
}
