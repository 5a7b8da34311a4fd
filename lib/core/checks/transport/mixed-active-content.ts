import type { Check } from '../check.ts';
import { isActive, isSecurePage, mixedContent } from './resources.ts';

export const mixedActiveContent: Check = {
  id: 'mixed-active-content',
  title: 'HTTPS page loads active content over HTTP',
  severity: 'low',
  confidence: 'certain',
  cwe: 319,
  description:
    'An HTTPS page refers to a script, style sheet, frame or plug-in by a plain HTTP address. Current browsers block it, which breaks whatever depends on it. In a client that does load it, an attacker on the network can replace it and take over the page.',
  steps: [
    'Open the page in the evidence.',
    'Find the highlighted element in its source, and the mixed content error in the console.',
  ],
  remedy: 'Load every resource over HTTPS. The policy directive upgrade-insecure-requests covers any that are missed.',
  applies: isSecurePage,
  find: (view) => mixedContent(view, isActive),
};
