import type { Check } from '../check.ts';
import { tokensWhere } from './tokens.ts';

const MAX_SECONDS = 31 * 24 * 60 * 60;
/** A larger time is in milliseconds, and only the issuer knows how it is compared. */
const MAX_TIME = 1e12;

export const jwtLongLived: Check = {
  id: 'jwt-long-lived',
  title: 'JSON Web Token with a long life',
  severity: 'low',
  confidence: 'firm',
  cwe: 613,
  description:
    'An access token is valid for more than 30 days. A signed token usually cannot be withdrawn, so a stolen one keeps working after the user signs out or changes their password.',
  steps: [
    'Take the highlighted token from the evidence.',
    'Decode its second part, and compare the exp claim with the time of issue.',
  ],
  remedy:
    'Let access tokens expire within minutes or hours, and renew them through a refresh token that can be revoked.',
  ...tokensWhere(({ name, claims: { exp, iat, nbf } }, { exchange }) => {
    const start = [iat, nbf].find((time) => typeof time === 'number') ?? exchange.startedAt / 1000;
    return !/refresh|remember/i.test(name) && typeof exp === 'number' && exp < MAX_TIME && exp - start > MAX_SECONDS;
  }),
};
