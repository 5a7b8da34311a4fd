import type { ScopeRule } from '../engagement.ts';
import { coversSchemeAndPort } from './match-origin.ts';
import type { PathOutcome } from './match-path.ts';
import { hostAndPort, isLinkLocal, originOf, type Origin } from './origin.ts';
import { displayRule, ruleForUrl, type ParsedRule } from './rule.ts';
import type { Verdict } from './scope.ts';

export type Outcome = PathOutcome | { kind: 'not-web' | 'server' } | { kind: 'broken'; rule: ScopeRule; cause: string };

export function explain(
  outcome: Outcome,
  url: string,
  rules: readonly ParsedRule[],
  rulesForHost: (origin: Origin) => ParsedRule[],
): Verdict {
  const origin = originOf(URL.parse(url));
  if (!origin) return out('Only a complete http, https, ws or wss URL can be in scope.');
  if (outcome.kind === 'server') return out("This is the agent server's own address, which is never in scope.");
  if (outcome.kind === 'unreadable') return out('The path has too many layers of encoding to check against the rules.');
  if (!('rule' in outcome)) {
    const suggestion = ruleForUrl(url);
    return { ...out(whyUnmatched(origin, rules, rulesForHost(origin))), ...(suggestion && { suggestion }) };
  }

  const rule = { effect: outcome.rule.effect, text: outcome.rule.text };
  const name = displayRule(rule);
  if (outcome.kind === 'broken') {
    return { ...out(`Nothing is in scope until the exclusion ${name} is mended: ${outcome.cause}`), rule };
  }
  if (outcome.kind === 'escapes') {
    return { ...out(`The path hides a ".." that could lead a server outside the rule ${name}.`), rule };
  }
  const inScope = outcome.kind === 'included';
  return { inScope, rule, reason: `${inScope ? 'Included' : 'Excluded'} by the rule ${name}.` };
}

function out(reason: string): Verdict {
  return { inScope: false, reason };
}

/** Names the include that comes closest, since that is the one that the tester expected to match. */
function whyUnmatched(origin: Origin, rules: readonly ParsedRule[], forHost: readonly ParsedRule[]): string {
  const site = displayRule({ effect: 'include', text: hostAndPort(origin) });
  const includes = rules.filter((rule) => rule.effect === 'include');
  if (includes.length === 0) return `The scope has no include rule, so ${site} is out.`;
  if (isLinkLocal(origin)) return `${site} is a link-local address, and no exact rule covers this URL.`;

  const sameHost = forHost.filter((rule) => rule.effect === 'include');
  const samePort = sameHost.find((rule) => coversSchemeAndPort(rule, origin));
  if (samePort) return `The rule ${displayRule(samePort)} does not cover this URL on ${site}.`;
  if (sameHost[0]) {
    return `The rule ${displayRule(sameHost[0])} does not cover ${origin.scheme} on port ${origin.port}.`;
  }
  const wildcard = includes.find(
    (rule) => rule.kind === 'plain' && rule.host.kind === 'wildcard' && rule.host.name === origin.host,
  );
  if (wildcard) return `The rule ${displayRule(wildcard)} covers only subdomains, not ${site} itself.`;
  return `No include rule covers ${site}.`;
}
