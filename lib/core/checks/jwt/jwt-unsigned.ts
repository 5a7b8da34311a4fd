import type { Check } from '../check.ts';
import { tokensWhere } from './tokens.ts';

export const jwtUnsigned: Check = {
  id: 'jwt-unsigned',
  title: 'JSON Web Token without a signature',
  severity: 'high',
  confidence: 'firm',
  cwe: 347,
  description:
    'The application issues or uses a token whose algorithm is none, so nothing protects its claims. If the server trusts them, anyone can write a token for any user or role.',
  steps: ['Take the highlighted token from the evidence.', 'Decode its first part, and note that alg is none.'],
  remedy: 'Sign tokens, verify each against one fixed algorithm and key, and refuse the algorithm none.',
  ...tokensWhere(({ header: { alg } }) => typeof alg === 'string' && alg.toLowerCase() === 'none'),
};
