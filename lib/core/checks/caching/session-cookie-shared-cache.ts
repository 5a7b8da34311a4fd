import { type Check, markHeaders } from '../check.ts';
import { cookieHit } from '../cookies/session-cookie.ts';
import { isShared } from './caching.ts';

export const sessionCookieSharedCache: Check = {
  id: 'session-cookie-shared-cache',
  title: 'Session cookie set in a publicly cacheable response',
  severity: 'medium',
  confidence: 'tentative',
  cwe: 524,
  description:
    'A response sets a session cookie and also lets shared caches store it. A cache that keeps the Set-Cookie header would give the same session to everyone who asks for that address.',
  steps: [
    'Send the request in the evidence.',
    'Note that the response sets a session cookie, and that Cache-Control allows shared caching.',
  ],
  remedy:
    'Send Cache-Control: no-store or private with every response that sets a session cookie, and set no cookies on static files.',
  applies: ({ request, response }) => request.method === 'GET' && response.status === 200,
  find(view) {
    if (view.sessionCookies.length === 0 || !isShared(view)) return [];
    return view.sessionCookies.map(cookieHit).map(({ subject, highlights }) => ({
      subject,
      highlights: [...highlights, ...markHeaders(view, 'cache-control')],
    }));
  },
};
