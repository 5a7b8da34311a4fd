import { type Check, mark, markHeaders } from '../check.ts';
import { isOwnResource, isShared, privateSign } from './caching.ts';

export const privateDataSharedCache: Check = {
  id: 'private-data-shared-cache',
  title: 'Private data may be stored by shared caches',
  severity: 'medium',
  confidence: 'firm',
  cwe: 524,
  description:
    "A response with a signed-in user's own data has headers that let shared caches store it, and it does not vary by credentials. A CDN or proxy that honours them can serve one user's data to the next person who asks for the same address.",
  steps: [
    'Sign in, and send the request in the evidence.',
    'Note that Cache-Control allows shared caching, and that Vary names no credential.',
  ],
  remedy: 'Send Cache-Control: no-store, or at least private, on every response that depends on who is asking.',
  applies: isOwnResource,
  find(view) {
    const sign = isShared(view) ? privateSign(view) : undefined;
    return sign ? [{ highlights: [...markHeaders(view, 'cache-control'), ...mark('response.body', sign)] }] : [];
  },
};
