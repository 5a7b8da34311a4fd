import type { HttpRequest } from '../exchange.ts';
import { memoized } from '../memoized.ts';
import { kindOfName, snakeCase } from '../secrets/names.ts';
import { fieldsOf } from './places.ts';

const SIGN_OUT = /(?:^|_)(?:(?:log|sign)_?(?:out|off)|end_?session|abmelden|deconnexion)(?:_|$)/;
const SIGN_IN =
  /(?:^|_)(?:(?:log|sign)_?(?:in|on|up)|register|o?auth|authenticate|sso|saml|oidc|callback|impersonate|switch|sessions?$|tokens?$)(?:_|$)/;
const LOGIN_FIELD = /(?:^|_)(?:u|user|user_?name|user_?id|login|log|e?_?mail|account|identifier|name)$/;

const wordsOf = memoized((url): string => {
  const { pathname = '', search = '' } = URL.parse(url) ?? {};
  // A return address in the query says nothing of this request.
  return snakeCase(pathname + search.replace(/=[^&]*(?:\/|%2f)[^&]*/gi, ''));
});

export function isSignOut({ method, url }: Pick<HttpRequest, 'method' | 'url'>): boolean {
  const words = wordsOf(url);
  return SIGN_OUT.test(words) || (method === 'DELETE' && /(?:^|_)sessions?$/.test(words));
}

export function isSignInUrl(url: string): boolean {
  return SIGN_IN.test(wordsOf(url));
}

export function isRenewal(request: HttpRequest): boolean {
  return /refresh|renew/.test(wordsOf(request.url)) || fieldsOf(request).some(({ name }) => /refresh/i.test(name));
}

/** The user name that a request offers together with one password. */
export function loginOf(request: HttpRequest): string | undefined {
  const fields = fieldsOf(request);
  const passwords = fields.filter(({ name }) => name === 'p' || kindOfName(name) === 'password');
  if (passwords.length === 0 && !isSignInUrl(request.url)) return undefined;
  if (passwords.length > 1) return undefined;
  return fields.find(({ name, value }) => value !== '' && LOGIN_FIELD.test(snakeCase(name)))?.value;
}
