import { type Check, inBody } from '../check.ts';
import type { View } from '../reading/view.ts';
import { notWithdrawn } from '../retest.ts';
import { codeSearch, holdsCode } from './code.ts';

/** Libraries hold the first line as a constant, so key material must follow it. */
const KEY = /-----BEGIN (?:RSA |EC |DSA |OPENSSH )?PRIVATE KEY-----(?:\s|\\[rn]|["'+]){1,20}[A-Za-z\d+/]{60}/g;

const search = codeSearch(KEY, () => true);

/** A key that is offered as a download may well be the user's own. */
function isKeyFile(view: View): boolean {
  return view.succeeded && /(?:\.key|\.pem|\/id_(?:rsa|ecdsa|ed25519))$/.test(view.url.pathname) && !view.isHostedFile;
}

export const privateKeyExposed: Check = {
  id: 'private-key-exposed',
  title: 'Private key served to clients',
  severity: 'high',
  confidence: 'firm',
  cwe: 321,
  description:
    "A script or a file on the site holds a private key. Anyone who can load it can sign or decrypt as the key's owner. What the key protects was not tested.",
  steps: ['Send the request in the evidence.', 'Find the highlighted key in the response.'],
  remedy:
    'Treat the key as compromised: replace it, revoke what depends on it, and keep the new one out of the web root and of client-side code.',
  applies: (view) => holdsCode(view) || isKeyFile(view),
  find(view) {
    const key = holdsCode(view) ? search(view)[0]?.[0] : view.content.text.slice(0, 16_384).match(KEY)?.[0];
    return key && !view.echoes(key) ? inBody(key) : [];
  },
  doubt: notWithdrawn,
};
