import type { Check } from '../check.ts';
import { tokensWhere } from './tokens.ts';

const IDENTITY = /^(?:sub|uid|id|email|role|user(?:_?(?:id|name))?)$/i;

export const jwtNoExpiry: Check = {
  id: 'jwt-no-expiry',
  title: 'JSON Web Token without an expiry',
  severity: 'low',
  confidence: 'firm',
  cwe: 613,
  description:
    'A token that identifies a user has no exp claim. Unless the server tracks and ends tokens itself, a stolen one works for ever.',
  steps: [
    'Take the highlighted token from the evidence.',
    'Decode its second part, and note that there is no exp claim.',
  ],
  remedy:
    'Give each token a short life with an exp claim, verify it, and renew tokens through a refresh token that can be revoked.',
  ...tokensWhere(({ name, claims }) => {
    const names = Object.keys(claims);
    // A refresh token is looked up on the server, where it can be ended.
    return (
      !/refresh/i.test(name) &&
      names.some((claim) => IDENTITY.test(claim)) &&
      !names.some((claim) => /^exp(?:$|ir)/i.test(claim))
    );
  }),
};
