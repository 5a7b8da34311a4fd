import type { Check } from '../check.ts';
import { otherPage } from '../retest.ts';
import { enforcedPolicies } from './csp.ts';

export const cspMissing: Check = {
  id: 'csp-missing',
  title: 'No Content Security Policy',
  severity: 'low',
  confidence: 'certain',
  cwe: 693,
  description:
    "Pages are served without a Content Security Policy. This is not exploitable by itself, but if markup can be injected into a page, nothing stops the browser from running the attacker's script.",
  steps: [
    'Open the page in the evidence.',
    'Note that there is no Content-Security-Policy header, and no meta element that sets one.',
  ],
  remedy:
    "Send a Content-Security-Policy header that allows scripts by nonce or hash, with object-src 'none' and base-uri 'none'. Try it in report-only mode first.",
  applies: (view) => view.isDocument,
  find(view) {
    const hasPolicy = view.once(enforcedPolicies).length > 0 || view.header('content-security-policy-report-only');
    return hasPolicy ? [] : [{ highlights: [] }];
  },
  doubt: (original, fresh) =>
    otherPage(original, fresh) ??
    (fresh.isDocument && fresh.once(enforcedPolicies).length > 0 ? undefined : 'No policy is enforced yet.'),
};
