import type { Check } from '../check.ts';
import { corsDoubt, corsHit, trustedOrigin } from './cors.ts';

export const corsWildcardCredentials: Check = {
  id: 'cors-wildcard-credentials',
  title: 'CORS allows every origin together with credentials',
  severity: 'info',
  confidence: 'certain',
  cwe: 942,
  description:
    "A response to a signed-in user allows every origin and also allows credentials. Browsers refuse that combination, so other sites cannot read it with the user's cookies. It shows that the policy is meant to be open, and the usual repair, copying the Origin header, would be a serious flaw.",
  steps: [
    'Send the request in the evidence.',
    'Note Access-Control-Allow-Origin: * beside Access-Control-Allow-Credentials: true.',
  ],
  remedy:
    'For public data, drop Access-Control-Allow-Credentials. For private data, allow only a fixed list of exact origins.',
  applies: (view) => trustedOrigin(view) === '*' && (view.kind === 'json' || view.kind === 'html'),
  find: (view) => (view.sentSessionCookies.length > 0 ? [corsHit(view)] : []),
  doubt: corsDoubt,
};
