import type { Check } from '../check.ts';
import { sessionCookiesWhere } from './session-cookie.ts';

export const cookieParentDomain: Check = {
  id: 'cookie-parent-domain',
  title: 'Session cookie shared with a parent domain',
  severity: 'info',
  confidence: 'firm',
  cwe: 668,
  description:
    'A cookie that carries a session is scoped to a parent domain, so the browser sends it to every host under that domain. A flaw in any of them, or the takeover of an abandoned one, exposes the session.',
  steps: [
    'Send the request in the evidence.',
    'Note that the Domain attribute of the Set-Cookie header names a parent of the host.',
  ],
  remedy:
    'Leave out the Domain attribute, unless the session must be shared and every host under that domain is equally trusted.',
  ...sessionCookiesWhere(({ domain }, { url }) => {
    const parent = domain?.replace(/^\./, '').toLowerCase();
    return parent !== undefined && url.hostname.endsWith(`.${parent}`) && url.hostname !== `www.${parent}`;
  }),
};
