import type { Check } from '../check.ts';
import { enforcedPolicies, policyHit, scriptSources } from './csp.ts';

export const cspNoScriptLimit: Check = {
  id: 'csp-no-script-limit',
  title: 'Content Security Policy does not restrict scripts',
  severity: 'low',
  confidence: 'certain',
  cwe: 693,
  description:
    'The Content Security Policy has neither a script-src nor a default-src directive, so it gives no protection against injected scripts.',
  steps: ['Open the page in the evidence.', 'Note that the policy has no directive that governs scripts.'],
  remedy:
    "Add a script-src directive that allows scripts by nonce or hash, with object-src 'none' and base-uri 'none'.",
  applies: (view) => view.isDocument && view.once(enforcedPolicies).length > 0,
  find: (view) => (scriptSources(view).length === 0 ? [policyHit(view)] : []),
};
