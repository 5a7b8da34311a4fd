import type { Check } from '../check.ts';
import { sessionCookiesWhere } from './session-cookie.ts';

export const cookieNoSameSite: Check = {
  id: 'cookie-no-samesite',
  title: 'Session cookie without SameSite protection',
  severity: 'low',
  confidence: 'firm',
  cwe: 1275,
  description:
    'A cookie that carries a session has SameSite=None or no valid SameSite attribute. With None it accompanies requests that other sites start. Without the attribute, that depends on the browser: not all of them default to Lax. The application then relies wholly on its other defences against cross-site request forgery.',
  steps: [
    'Send the request in the evidence.',
    'Note that the Set-Cookie header has neither SameSite=Lax nor SameSite=Strict.',
  ],
  remedy: 'Set the cookie with SameSite=Lax or SameSite=Strict, unless the application must work inside other sites.',
  // A partitioned cookie is meant for embedding, and is not shared between the sites that embed.
  ...sessionCookiesWhere(
    ({ sameSite = '', partitioned }) => !partitioned && !/^(?:lax|strict)$/i.test(sameSite.trim()),
  ),
};
