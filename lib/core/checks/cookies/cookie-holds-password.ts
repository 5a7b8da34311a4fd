import { snakeCase } from '../../secrets/names.ts';
import { looksLikePassword } from '../../secrets/randomness.ts';
import type { Check } from '../check.ts';
import { cookieHit } from './session-cookie.ts';

const NAME = /^(?:(?:user|login|saved|remember(?:ed)?|admin|auth)_?)?(?:password|passwd|pwd)(?:_?hash)?$/;

export const cookieHoldsPassword: Check = {
  id: 'cookie-holds-password',
  title: 'Password stored in a cookie',
  severity: 'medium',
  confidence: 'firm',
  cwe: 315,
  description:
    'The application sets a cookie whose name says that it holds a password or a value derived from one. The browser keeps it and sends it with every request, and unlike a session it cannot be revoked without changing the password.',
  steps: ['Send the request in the evidence.', 'Read the highlighted Set-Cookie header.'],
  remedy:
    'Keep passwords and their hashes out of cookies. To remember a user, issue a random token that the server can revoke.',
  applies: () => true,
  find: ({ cookies }) =>
    cookies.filter(({ name, value }) => NAME.test(snakeCase(name)) && looksLikePassword(value)).map(cookieHit),
};
