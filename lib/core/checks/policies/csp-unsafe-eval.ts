import type { Check } from '../check.ts';
import { scriptSourcesWhere } from './csp.ts';

export const cspUnsafeEval: Check = {
  id: 'csp-unsafe-eval',
  title: 'Content Security Policy allows eval',
  severity: 'info',
  confidence: 'certain',
  cwe: 693,
  description:
    "The Content Security Policy allows 'unsafe-eval', so scripts may turn text into code. The policy will not stop an injection that reaches eval, the Function constructor or a client-side template.",
  steps: ['Open the page in the evidence.', "Note 'unsafe-eval' among the policy's script sources."],
  remedy: "Remove 'unsafe-eval' and precompile templates. WebAssembly needs only 'wasm-unsafe-eval'.",
  ...scriptSourcesWhere((sources) => sources.includes("'unsafe-eval'"), 'script-src'),
};
