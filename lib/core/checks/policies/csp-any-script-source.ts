import type { Check } from '../check.ts';
import { isAnyHost, scriptSourcesWhere } from './csp.ts';

export const cspAnyScriptSource: Check = {
  id: 'csp-any-script-source',
  title: 'Content Security Policy allows scripts from anywhere',
  severity: 'low',
  confidence: 'certain',
  cwe: 693,
  description:
    'The Content Security Policy allows scripts from any host or from data: addresses. An attacker who can inject markup can load a script of their own without breaking the policy.',
  steps: ['Open the page in the evidence.', "Note the wildcard or the bare scheme among the policy's script sources."],
  remedy: "Allow scripts by nonce or hash with 'strict-dynamic', or list only the exact hosts that are needed.",
  ...scriptSourcesWhere(
    (sources) =>
      !sources.includes("'strict-dynamic'") && sources.some((source) => isAnyHost(source) || source === 'data:'),
  ),
};
