import { type Check, markHeaders } from '../check.ts';
import { enforcedPolicies } from './csp.ts';

const HEADER = 'content-security-policy-report-only';

export const cspReportOnly: Check = {
  id: 'csp-report-only',
  title: 'Content Security Policy is not enforced',
  severity: 'low',
  confidence: 'certain',
  cwe: 693,
  description:
    'Pages have a Content Security Policy in report-only mode and none that is enforced. Browsers report what breaks the policy but block nothing.',
  steps: [
    'Open the page in the evidence.',
    'Note that there is a Content-Security-Policy-Report-Only header and no enforced policy.',
  ],
  remedy: 'Once its reports are clean, send the policy in the Content-Security-Policy header.',
  applies: (view) => view.isDocument && (Boolean(view.header(HEADER)) || view.once(enforcedPolicies).length > 0),
  find: (view) => (view.once(enforcedPolicies).length > 0 ? [] : [{ highlights: markHeaders(view, HEADER) }]),
};
