import type { Check } from '../check.ts';
import { tokensWhere } from './tokens.ts';

const SENSITIVE =
  /"(?:password|passwd|password_?hash|(?:client|totp|api)_?secret|secret|private_?key|ssn|credit_?card|card_?number)":"[^"*]{4}/i;

export const jwtSensitiveClaims: Check = {
  id: 'jwt-sensitive-claims',
  title: 'JSON Web Token holds sensitive data',
  severity: 'medium',
  confidence: 'firm',
  cwe: 312,
  description:
    "A token's claims include a password, a secret or an identity or card number. Claims are only encoded, not encrypted, so anyone who sees the token can read them.",
  steps: ['Take the highlighted token from the evidence.', 'Decode its second part, and read the claims.'],
  remedy: 'Put only identifiers into tokens, and keep sensitive data on the server.',
  ...tokensWhere(({ claims }) => SENSITIVE.test(JSON.stringify(claims))),
};
