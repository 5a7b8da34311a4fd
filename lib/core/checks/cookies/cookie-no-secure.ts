import type { Check } from '../check.ts';
import { sessionCookiesWhere } from './session-cookie.ts';

export const cookieNoSecure: Check = {
  id: 'cookie-no-secure',
  title: 'Session cookie without Secure',
  severity: 'medium',
  confidence: 'firm',
  cwe: 614,
  description:
    'A cookie that carries a session is set over HTTPS without the Secure attribute. Unless HSTS prevents it, the browser also sends it with any plain HTTP request to this host, which an attacker on the network can provoke and read.',
  steps: ['Send the request in the evidence.', 'Note that the Set-Cookie header has no Secure attribute.'],
  remedy: 'Set the cookie with Secure, and preferably give its name the __Host- prefix.',
  ...sessionCookiesWhere(({ secure }) => !secure),
  applies: (view) => view.isHttps && view.sessionCookies.length > 0,
};
