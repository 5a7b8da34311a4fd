import { type Check, markHeaders } from '../check.ts';
import type { View } from '../reading/view.ts';
import { isAnyHost, parsePolicies } from './csp.ts';

/** The directive supersedes the older header, and is void in a `meta` element. */
function isFrameable(view: View): boolean {
  const lists = parsePolicies(view.headers('content-security-policy'))
    .map((policy) => policy.get('frame-ancestors'))
    .filter((sources) => sources !== undefined);
  if (lists.length > 0) return lists.every((sources) => sources.some(isAnyHost));
  const options = view.headers('x-frame-options').flatMap((value) => value.split(','));
  return !options.some((option) => /^(?:deny|sameorigin)$/i.test(option.trim()));
}

export const framingAllowed: Check = {
  id: 'framing-allowed',
  title: 'Pages can be framed by any site',
  severity: 'low',
  confidence: 'firm',
  cwe: 1021,
  description:
    'Pages have neither a restrictive frame-ancestors directive nor a valid X-Frame-Options header. Another site can show them in a disguised frame and trick a user into clicking their controls (clickjacking). The impact depends on what a click can do, and on whether the session cookie is sent to cross-site frames.',
  steps: [
    'Put the address of the page in the evidence into an iframe on another site.',
    'Note that the browser displays it.',
  ],
  remedy: "Send Content-Security-Policy: frame-ancestors 'self' (or 'none') as a header on every page.",
  // A page that another site was seen to embed is meant for that.
  applies: (view) =>
    view.isDocument &&
    !(view.requestHeader('sec-fetch-dest') === 'iframe' && view.requestHeader('sec-fetch-site') === 'cross-site'),
  find: (view) =>
    isFrameable(view) ? [{ highlights: markHeaders(view, 'x-frame-options', 'content-security-policy') }] : [],
};
