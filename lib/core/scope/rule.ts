import type { ScopeRule } from '../engagement.ts';
import { hostAndPort, originOf, unicodeHost } from './origin.ts';
import { parseMatchRule, parseRegexRule, PATTERN_RULE, type MatchRule, type RegexRule } from './pattern-rule.ts';
import { canonicalHost, parsePlainRule, type PlainRule } from './plain-rule.ts';

export type ParsedRule = PlainRule | MatchRule | RegexRule;

export const MAX_RULE_LENGTH = 4000;

export function parseRule({ effect, text }: ScopeRule): ParsedRule {
  refuseOverlong(text);
  const trimmed = text.trim();
  if (trimmed === '') throw new Error('The rule is empty. Write a host, such as shop.example.test.');
  const [, keyword, body = ''] = PATTERN_RULE.exec(trimmed) ?? [];
  const parseBody = keyword?.toLowerCase() === 'regex' ? parseRegexRule : parseMatchRule;
  const parsed = keyword === undefined ? parsePlainRule({ effect, text: trimmed }) : parseBody(effect, body);
  // Escaping can lengthen a rule, and what is stored has to be readable again.
  refuseOverlong(parsed.text);
  return parsed;
}

function refuseOverlong(text: string): void {
  if (text.length <= MAX_RULE_LENGTH) return;
  throw new Error(`A rule can be at most ${MAX_RULE_LENGTH} characters long. Split it into several rules.`);
}

/** The rule in its canonical text. Throws an error that names the cause and the mend. */
export function normalizeRule(rule: ScopeRule): ScopeRule {
  return { effect: rule.effect, text: parseRule(rule).text };
}

/** Punycode stays in view beside the readable spelling, because two hosts can look alike. */
export function displayRule({ text }: ScopeRule): string {
  const readable = text.replace(/^((?:https?:\/\/)?)([\w*.-]+)/, (_, scheme: string, host: string) => {
    return scheme + unicodeHost(host);
  });
  return readable === text ? text : `${readable} (${text})`;
}

/** The narrowest include that covers the whole site of a page. */
export function ruleForUrl(url: string): string | undefined {
  const origin = originOf(URL.parse(url));
  if (!origin || origin.port === 0 || canonicalHost(origin.host) === undefined) return undefined;
  // A host name can be shaped like an IP range, and as a rule it would mean that range.
  return /^[\d.-]+$/.test(origin.host) && !origin.ip ? undefined : hostAndPort(origin);
}
