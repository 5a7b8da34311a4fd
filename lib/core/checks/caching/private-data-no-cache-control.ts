import { type Check, inBody } from '../check.ts';
import { isOwnResource, privateSign } from './caching.ts';

export const privateDataNoCacheControl: Check = {
  id: 'private-data-no-cache-control',
  title: 'Private data is served without caching directives',
  severity: 'low',
  confidence: 'tentative',
  cwe: 525,
  description:
    "A response with a signed-in user's personal data has no Cache-Control header. The browser may keep it on disk after the user signs out, where the next user of that computer can read it.",
  steps: [
    'Sign in, and send the request in the evidence.',
    'Note that the response holds personal data and has no Cache-Control header.',
  ],
  remedy: 'Send Cache-Control: no-store on responses that hold personal data.',
  applies: (view) => view.kind === 'json' && isOwnResource(view),
  find: (view) =>
    ['cache-control', 'pragma', 'expires'].some((name) => view.header(name)) ? [] : inBody(privateSign(view)),
};
