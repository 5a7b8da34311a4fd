import { type Check, markHeaders } from '../check.ts';
import { hstsAge, needsHsts } from './hsts.ts';

const MIN_SECONDS = 180 * 24 * 60 * 60;

export const hstsShort: Check = {
  id: 'hsts-short',
  title: 'HTTP Strict Transport Security expires early',
  severity: 'low',
  confidence: 'certain',
  cwe: 319,
  description:
    'The Strict-Transport-Security header has a max-age of less than 180 days. A user who stays away for longer is open to a downgrade to plain HTTP again, and a max-age of 0 turns the protection off.',
  steps: ['Open the page in the evidence.', 'Read the max-age of the Strict-Transport-Security header.'],
  remedy: 'Raise max-age to 31536000 (one year) or more.',
  applies: (view) => needsHsts(view) && hstsAge(view) !== undefined,
  find: (view) =>
    (hstsAge(view) ?? 0) < MIN_SECONDS ? [{ highlights: markHeaders(view, 'strict-transport-security') }] : [],
};
