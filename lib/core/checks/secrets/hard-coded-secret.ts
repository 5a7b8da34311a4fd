import { looksRandom } from '../../secrets/randomness.ts';
import { type Check, inBody } from '../check.ts';
import { codeSearch, holdsCode, PLACEHOLDER } from './code.ts';

const ASSIGNMENT =
  /((?:(?:client|api|app|jwt|signing|webhook|shared)_?secret|secret_?(?:access_?)?key|(?:db|database|admin|smtp|ftp|root|service)_?pass(?:word)?))["']?\s{0,3}[:=]\s{0,3}["'`]([^\s"'`\\<>{}]{8,200})["'`]/gi;
/** Stripe's client secrets are meant for the browser. Its private keys have a check of their own. */
const OTHERWISE_JUDGED = /^(?:pi|seti|cs|[sr]k_live)_/;

const search = codeSearch(
  ASSIGNMENT,
  ([, , value = '']) =>
    /\d/.test(value) &&
    looksRandom(value) &&
    !/^[/#.]|:\/\//.test(value) &&
    !OTHERWISE_JUDGED.test(value) &&
    !PLACEHOLDER.test(value),
);

export const hardCodedSecret: Check = {
  id: 'hard-coded-secret',
  title: 'Hard-coded secret in client-side code',
  severity: 'medium',
  confidence: 'tentative',
  cwe: 798,
  description:
    'A script or an HTML comment assigns a fixed, random-looking value to a name that marks it as a secret or a password. Anyone who can load the file can read it. What the value unlocks was not tested.',
  steps: ['Send the request in the evidence.', 'Find the highlighted assignment in the response.'],
  remedy:
    'Change the secret, and keep its replacement on the server. Nothing that is sent to a browser can be kept from its user.',
  applies: holdsCode,
  find: (view) =>
    search(view)
      .filter(([, , value = '']) => !view.echoes(value))
      .flatMap(([assignment, name]) => inBody(assignment, name)),
};
