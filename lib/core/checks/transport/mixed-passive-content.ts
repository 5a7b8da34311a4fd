import type { Check } from '../check.ts';
import { isSecurePage, mixedContent } from './resources.ts';

export const mixedPassiveContent: Check = {
  id: 'mixed-passive-content',
  title: 'HTTPS page loads images or media over HTTP',
  severity: 'info',
  confidence: 'certain',
  cwe: 319,
  description:
    'An HTTPS page refers to an image, audio or video by a plain HTTP address. Current browsers try HTTPS instead and drop the resource if that fails. Older ones load it unprotected, so an attacker on the network can see or replace it.',
  steps: ['Open the page in the evidence.', 'Find the highlighted element in its source.'],
  remedy: 'Load every resource over HTTPS. The policy directive upgrade-insecure-requests covers any that are missed.',
  applies: isSecurePage,
  find: (view) => mixedContent(view, ({ name }) => ['img', 'audio', 'video', 'source'].includes(name)),
};
