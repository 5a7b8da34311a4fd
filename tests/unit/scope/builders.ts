import * as fc from 'fast-check';
import { normalizeRule } from '../../../lib/core/scope/rule.ts';
import { compileScope } from '../../../lib/core/scope/scope.ts';

/** A leading `!` marks an exclusion. */
export const rule = (text: string) =>
  text.startsWith('!') ? { effect: 'exclude' as const, text: text.slice(1) } : { effect: 'include' as const, text };

export const written = (rules: readonly { effect: string; text: string }[]) =>
  rules.map(({ effect, text }) => (effect === 'exclude' ? `!${text}` : text));

export const scopeOf = (...texts: string[]) => compileScope(texts.map((text) => normalizeRule(rule(text))));

export const seeded = (numRuns: number) => ({ seed: 20_260_101, numRuns });

const joined = (...parts: string[][]) =>
  fc.tuple(...parts.map((choices) => fc.constantFrom(...choices))).map((chosen) => chosen.join(''));

const HOSTS = ['example.test', 'a.example.test', 'b.a.example.test', 'xn--bcher-kva.example', 'intranet', '10.0.0.5'];
const ODD_HOSTS = ['169.254.169.254', '[2001:db8::1]'];

export const anyUrl = joined(
  ['http://', 'https://'],
  [...HOSTS, ...ODD_HOSTS, 'notexample.test', 'example.test.other.test', '10.0.1.5'],
  ['', '', ':8443'],
  ['/', '/app', '/APP', '/app/x', '/apple', '/app/admin', '/logout', '/x/logout', '/x.example.test/', '/a,b'],
  ['', '', '?page=1'],
);

const ruleText = fc.oneof(
  joined(
    ['', '', 'http://', 'https://'],
    [...HOSTS, ...ODD_HOSTS, '*.example.test', '10.0.0-1.1-9'],
    ['', '', ':*', ':8443', ':443'],
    ['', '', '/app', '/app/admin', '/a,b', '/app?page=1'],
  ),
  joined(['10.0.0.0/24', '169.254.0.0/16', '[2001:db8::]/32'], ['', ':*', ':8443']),
  joined(
    ['match: ', 'match: scheme=https '],
    ['host=example\\.test', 'host=^(.*\\.)?example\\.test$', 'host=10.0.0.0/16', 'host=^169\\.254\\.169\\.254$'],
    ['', ' port=^443$'],
    ['', ' path=^/app', ' path=logout'],
  ),
  joined(
    ['regex: '],
    ['https://example.test', 'https?://.*\\.example\\.test', '\\Qhttp://169.254.169.254\\E'],
    ['/.*', '.*', '/app(/.*)?', '/.*logout.*', '/(app|logout)', '/app|http://intranet/.*'],
  ),
);

export const anyRule = fc
  .record({ effect: fc.constantFrom('include', 'include', 'exclude'), text: ruleText })
  .map(normalizeRule);

const hostlessExclusion = fc
  .constantFrom('!/logout', '!match: path=logout', '!regex: .*logout.*', '!regex: .*/(admin|x)(/.*)?')
  .map(rule);

export const anyRules = fc.array(fc.oneof({ arbitrary: anyRule, weight: 9 }, hostlessExclusion), { maxLength: 6 });
