import type { Check } from '../check.ts';
import { isMadeUp } from '../reading/hosts.ts';
import { corsDoubt, corsHit, trustedOrigin } from './cors.ts';

export const corsAnyOrigin: Check = {
  id: 'cors-any-origin',
  title: 'CORS trusts an arbitrary origin with credentials',
  severity: 'high',
  confidence: 'firm',
  cwe: 942,
  description:
    'The server copied an unrelated origin from the request into Access-Control-Allow-Origin and allowed credentials. Any site that a signed-in user visits can read this response as that user, wherever the browser sends the session cookie across sites.',
  steps: [
    'Send the request in the evidence, with its foreign Origin header.',
    'Note that the response allows that origin, with Access-Control-Allow-Credentials: true.',
  ],
  remedy: 'Compare the Origin header with a fixed list of exact HTTPS origins, and allow credentials only for those.',
  applies: (view) => trustedOrigin(view) !== undefined,
  find(view) {
    // A real origin may be a partner on the server's list. Only one that was made up shows that there is no list.
    const sent = view.requestHeader('origin');
    const origin = sent !== undefined && sent === trustedOrigin(view) ? URL.parse(sent) : null;
    return origin && isMadeUp(origin, view.url) ? [corsHit(view)] : [];
  },
  doubt: corsDoubt,
};
