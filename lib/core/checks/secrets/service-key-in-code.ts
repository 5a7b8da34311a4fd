import { looksRandom } from '../../secrets/randomness.ts';
import { type Check, inBody } from '../check.ts';
import { codeSearch, holdsCode, PLACEHOLDER } from './code.ts';

/** Keys that are made to be published, such as Google's browser keys and Stripe's publishable ones, are left out. */
const FORMATS = {
  AWS: /AKIA[A-Z2-7]{16}/,
  GitHub: /gh[pousr]_[A-Za-z\d]{36,80}|github_pat_\w{60,100}/,
  GitLab: /glpat-[\w-]{20,80}/,
  Google: /GOCSPX-[\w-]{28}/,
  Slack: /xox[abpr]-\d{8,14}-[\w-]{16,100}/,
  Stripe: /[sr]k_live_[A-Za-z\d]{20,120}/,
  SendGrid: /SG\.[\w-]{22}\.[\w-]{43}/,
  npm: /npm_[A-Za-z\d]{36}/,
  Shopify: /shpat_[\da-f]{32}/,
  'language model API': /sk-(?:proj|ant)-[\w-]{40,200}/,
};
const ANY_FORMAT = Object.values(FORMATS)
  .map(({ source }) => source)
  .join('|');

/** A key that runs into an escape or a tag is text that the page displays, and one in a signed address is only an id. */
const search = codeSearch(
  new RegExp(`(?<![\\w-])(?:${ANY_FORMAT})(?=["'\`\\s;,]|$)`, 'g'),
  ([key = '']) => looksRandom(key) && !PLACEHOLDER.test(key),
);

export const serviceKeyInCode: Check = {
  id: 'service-key-in-code',
  title: 'Service key in client-side code',
  severity: 'high',
  confidence: 'firm',
  cwe: 798,
  description:
    "A script or an HTML comment holds a key in the format of a third-party service's private credentials. Anyone who can load the file can copy it. Whether the key still works was not tested.",
  steps: ['Send the request in the evidence.', 'Find the highlighted key in the response.'],
  remedy:
    'Revoke the key and review its use. Keep its replacement on the server, and make the calls that need it from there.',
  applies: holdsCode,
  find: (view) =>
    search(view)
      .filter(([key = '']) => !view.echoes(key))
      .flatMap(([key = '']) => inBody(key, Object.entries(FORMATS).find(([, format]) => format.test(key))?.[0])),
};
