import { type Check, markHeaders } from '../check.ts';
import { hstsAge, needsHsts } from './hsts.ts';

export const hstsMissing: Check = {
  id: 'hsts-missing',
  title: 'No HTTP Strict Transport Security',
  severity: 'low',
  confidence: 'firm',
  cwe: 319,
  description:
    "HTTPS pages are served without a valid Strict-Transport-Security header. Unless a parent domain's policy covers this host, an attacker on the network can keep a user who types the address on plain HTTP, and read or change their traffic.",
  steps: ['Open the page in the evidence.', 'Note that there is no Strict-Transport-Security header with a max-age.'],
  remedy:
    'Send Strict-Transport-Security: max-age=31536000 on every HTTPS response. Add includeSubDomains once every subdomain has HTTPS.',
  applies: needsHsts,
  find: (view) => (hstsAge(view) === undefined ? [{ highlights: markHeaders(view, 'strict-transport-security') }] : []),
};
