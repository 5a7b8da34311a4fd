import type { Check } from '../check.ts';
import { sessionCookiesWhere } from './session-cookie.ts';

export const cookieNoHttpOnly: Check = {
  id: 'cookie-no-httponly',
  title: 'Session cookie without HttpOnly',
  severity: 'low',
  confidence: 'firm',
  cwe: 1004,
  description:
    'A cookie that carries a session is set without the HttpOnly attribute. Any script in the page can read it, so a cross-site scripting flaw would let an attacker take the session away and use it elsewhere.',
  steps: ['Send the request in the evidence.', 'Note that the Set-Cookie header has no HttpOnly attribute.'],
  remedy: 'Set the cookie with HttpOnly. If scripts need to know who is signed in, give them that in a separate value.',
  ...sessionCookiesWhere(({ httpOnly }) => !httpOnly),
};
