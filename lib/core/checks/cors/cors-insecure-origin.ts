import type { Check } from '../check.ts';
import { isCleartext, isMadeUp } from '../reading/hosts.ts';
import { corsDoubt, corsHit, trustedOrigin } from './cors.ts';

export const corsInsecureOrigin: Check = {
  id: 'cors-insecure-origin',
  title: 'CORS trusts a plain HTTP origin with credentials',
  severity: 'medium',
  confidence: 'firm',
  cwe: 942,
  description:
    'An HTTPS endpoint lets a plain HTTP origin read its responses with credentials. An attacker on the network can inject a script into that origin, and through it read what HTTPS was meant to protect.',
  steps: [
    'Send the request in the evidence.',
    'Note that Access-Control-Allow-Origin names an http: origin, with Access-Control-Allow-Credentials: true.',
  ],
  remedy: 'Compare the Origin header with a fixed list of exact HTTPS origins, and allow credentials only for those.',
  applies: (view) => view.isHttps && trustedOrigin(view) !== undefined,
  find(view) {
    const origin = URL.parse(trustedOrigin(view) ?? '');
    return origin && isCleartext(origin) && !isMadeUp(origin, view.url) ? [corsHit(view)] : [];
  },
  doubt: corsDoubt,
};
