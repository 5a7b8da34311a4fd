import type { Highlight } from '../../findings/finding.ts';
import { decodeForm } from '../../secrets/escapes.ts';
import { kindOfName, snakeCase } from '../../secrets/names.ts';
import { looksLikePassword, looksRandom } from '../../secrets/randomness.ts';
import { type Check, type Hit, keyOf, mark } from '../check.ts';
import { CSRF_NAME } from '../reading/cookies.ts';
import type { View } from '../reading/view.ts';
import { otherPage } from '../retest.ts';
import { PLACEHOLDER } from './code.ts';

const PARAMETER = /[?&;]([\w.%[\]-]{1,60})=([^&;#]{4,4000})/g;
const PASSWORD = /(?:^|_)(?:password|passwd|passphrase)$|^(?:pwd|pass)$/;
const CREDENTIAL =
  /^(?:(?:access|auth|bearer|id|refresh|session|private|api|user)_?token|jwt|(?:php|j)?sess(?:ion)?id|(?:client|api|app)_?secret)$/;
/** These are often, but not always, a lasting credential. */
const DOUBTFUL = /^(?:token|api_?key|auth|secret)$/;
/** A link that is mailed and works once has nowhere else to carry its token. */
const SINGLE_USE =
  /reset|forgot|recover|verif|confirm|activat|invit|unsubscribe|magic|callback|captcha|log_?out|sign_?out/i;
const PUBLIC_KEY = /^(?:AIza|pk[._]|pub)/;

function confidenceIn(name: string, value: string, address: string, view: View): Hit['confidence'] {
  if (CSRF_NAME.test(name) || PUBLIC_KEY.test(value) || PLACEHOLDER.test(value)) return undefined;
  if (
    value.length >= 12 &&
    [...view.sentSessionCookies, ...view.sessionCookies].some((cookie) => cookie.value === value)
  )
    return 'certain';
  if (!kindOfName(name)) return undefined;
  const words = snakeCase(name);
  if (PASSWORD.test(words)) return looksLikePassword(value) && !value.includes('/') ? 'firm' : undefined;
  if (value.length < 16 || !looksRandom(value)) return undefined;
  if (CREDENTIAL.test(words)) return 'firm';
  return DOUBTFUL.test(words) && !SINGLE_USE.test(address) ? 'tentative' : undefined;
}

/** `mayCount` is asked last, because it can be costly. A fragment never leaves the browser. */
function inAddress(address: string, part: Highlight['part'], view: View, mayCount: (value: string) => boolean): Hit[] {
  if (!address.includes('=')) return [];
  const [sent = ''] = address.slice(0, 16_384).split('#', 1);
  return [...sent.matchAll(PARAMETER)].flatMap(([, name = '', value = '']) => {
    const confidence = confidenceIn(name, decodeForm(value), sent, view);
    if (!confidence || !mayCount(value)) return [];
    const highlights = mark(part, `${name}=${value}`);
    return [
      { subject: decodeForm(name), confidence, ...(confidence === 'tentative' && { severity: 'low' }), highlights },
    ];
  });
}

function inRequest(view: View): Hit[] {
  return inAddress(
    view.request.url,
    'url',
    view,
    () => view.isOrganic && view.requestHeader('sec-fetch-site') !== 'none',
  );
}

function inResponse(view: View): Hit[] {
  const isNew = (value: string): boolean => !view.request.url.includes(value);
  const links = view.isPage ? view.outline.links : [];
  return [
    ...inAddress(view.header('location') ?? '', 'response.headers', view, isNew),
    ...links.flatMap(({ attributes: { href = '' }, source }) =>
      // A link to another site is most likely something that a user wrote.
      inAddress(
        href,
        'response.body',
        view,
        (value) => isNew(value) && source.includes(value) && view.resolve(href)?.host === view.url.host,
      ),
    ),
  ];
}

export const secretInUrl: Check = {
  id: 'secret-in-url',
  title: 'Credential in a URL',
  severity: 'medium',
  confidence: 'firm',
  cwe: 598,
  description:
    'The application puts a password, session id or access token into an address. Addresses are kept in browser history and in the logs of servers and proxies, and are passed on when a user shares a link.',
  steps: ['Use the application as in the evidence.', 'Note the highlighted parameter in the address.'],
  remedy:
    'Send credentials in a cookie, an Authorization header or the body of a POST. Revoke those that may already be in logs.',
  applies: () => true,
  find: (view) => [...inRequest(view), ...inResponse(view)],
  doubt(original, fresh, key) {
    if (inResponse(original).some((hit) => keyOf(hit) === key)) return otherPage(original, fresh);
    return 'A replay repeats the old address. Use the application again while recording to see what it sends now.';
  },
};
