import type { Check } from '../check.ts';
import { corsDoubt, corsHit, trustedOrigin } from './cors.ts';

export const corsNullOrigin: Check = {
  id: 'cors-null-origin',
  title: 'CORS trusts the null origin with credentials',
  severity: 'high',
  confidence: 'firm',
  cwe: 942,
  description:
    'The server allows the origin null, with credentials. Any site can take on that origin with a sandboxed frame, and so read this response as a signed-in visitor, wherever the browser sends the session cookie across sites.',
  steps: [
    'Send the request in the evidence with the header Origin: null.',
    'Note that the response allows that origin, with Access-Control-Allow-Credentials: true.',
  ],
  remedy:
    'Never allow the origin null. Compare the Origin header with a fixed list of exact HTTPS origins, and allow credentials only for those.',
  applies: (view) => trustedOrigin(view) === 'null',
  find: (view) => [corsHit(view)],
  doubt: corsDoubt,
};
