import type { Check } from '../check.ts';
import { scriptSourcesWhere } from './csp.ts';

/** Beside any of these, browsers ignore 'unsafe-inline'. It is there for very old ones. */
const OVERRIDES = /^'(?:nonce-|sha(?:256|384|512)-|strict-dynamic')/;

export const cspUnsafeInline: Check = {
  id: 'csp-unsafe-inline',
  title: 'Content Security Policy allows inline scripts',
  severity: 'low',
  confidence: 'certain',
  cwe: 693,
  description:
    "The Content Security Policy allows 'unsafe-inline' for scripts, with no nonce or hash that would override it. Injected script runs as if there were no policy.",
  steps: ['Open the page in the evidence.', "Note 'unsafe-inline' among the policy's script sources."],
  remedy: "Allow each inline script by nonce or hash, move event handlers into scripts, and remove 'unsafe-inline'.",
  ...scriptSourcesWhere(
    (sources) => sources.includes("'unsafe-inline'") && !sources.some((each) => OVERRIDES.test(each)),
  ),
};
