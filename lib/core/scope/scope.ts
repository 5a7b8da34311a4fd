import type { ScopeRule } from '../engagement.ts';
import { errorMessage } from '../errors.ts';
import { coversSchemeAndPort, indexByHost } from './match-origin.ts';
import { compilePathRules, coversWholeSite } from './match-path.ts';
import { patternFinder, type PatternFinder } from './match-patterns.ts';
import { isLinkLocal, isSameListener, originOf, type Origin } from './origin.ts';
import { parseRule, type ParsedRule } from './rule.ts';
import { explain, type Outcome } from './verdict.ts';

export interface Verdict {
  inScope: boolean;
  /** The rule that decided, when one did. */
  rule?: ScopeRule;
  /** One sentence that names the deciding rule, or says why none matched. */
  reason: string;
  /** The text of an include that would add the URL, when one could. */
  suggestion?: string;
}

export interface Scope {
  rules: readonly ScopeRule[];
  check(url: string): Verdict;
  /** The same answer as `check`, without the cost of a message. */
  includes(url: string): boolean;
}

/** The outcome for a whole origin or, where the path matters, the way to find it. */
type Judge = Outcome | ((url: URL) => Outcome);

/** An origin so plainly written that nothing after it can change how it is parsed. */
export const PLAIN_ORIGIN = /^(?:https?|wss?):\/\/[\w.:[\]-]+(?=[/?#]|$)/;

/** A cached origin weighs as much as its rules and its own records, so this bounds the cache's memory. */
const MAX_CACHE_WEIGHT = 400_000;
const ORIGIN_WEIGHT = 20;

/** Never throws: a URL that cannot be read is out, and so is everything while an exclusion cannot be read. */
export function compileScope(rules: readonly ScopeRule[], ...agentUrls: readonly string[]): Scope {
  const { parsed, broken } = parseAll(rules);
  const agents = agentUrls.flatMap((url) => originOf(URL.parse(url)) ?? []);
  const rulesForHost = indexByHost(parsed);
  const finder = patternFinder(parsed);
  const judges = new Map<string, Judge>();
  let cacheWeight = 0;

  function judgeFor(url: URL): Judge {
    const key = `${url.protocol}//${url.host}`;
    const cached = judges.get(key);
    if (cached) return cached;
    const origin = originOf(url);
    if (!origin) return { kind: 'not-web' };
    if (agents.some((agent) => isSameListener(origin, agent))) return { kind: 'server' };

    const covering = rulesForHost(origin).filter((rule) => coversSchemeAndPort(rule, origin));
    const judge = broken ?? judgeOrigin(origin, covering, finder);
    cacheWeight += ORIGIN_WEIGHT + covering.length;
    if (cacheWeight > MAX_CACHE_WEIGHT) {
      judges.clear();
      cacheWeight = 0;
    }
    // A copy, because a substring keeps the whole of a long URL in memory.
    judges.set(structuredClone(key), judge);
    return judge;
  }

  function decide(text: string): Outcome {
    const cached = judges.get(PLAIN_ORIGIN.exec(text)?.[0] ?? '');
    if (typeof cached === 'object') return cached;
    const url = URL.parse(text);
    if (!url) return { kind: 'not-web' };
    const judge = cached ?? judgeFor(url);
    return typeof judge === 'function' ? judge(url) : judge;
  }

  return {
    rules,
    check: (url) => explain(decide(url), url, parsed, rulesForHost),
    includes: (url) => decide(url).kind === 'included',
  };
}

function parseAll(rules: readonly ScopeRule[]): { parsed: ParsedRule[]; broken: Outcome | undefined } {
  const parsed: ParsedRule[] = [];
  let broken: Outcome | undefined;
  for (const rule of rules) {
    try {
      parsed.push(parseRule(rule));
    } catch (error) {
      // An include that cannot be read only lets less in. An exclusion might have covered anything.
      if (rule.effect === 'exclude') broken ??= { kind: 'broken', rule, cause: errorMessage(error) };
    }
  }
  return { parsed, broken };
}

function judgeOrigin(origin: Origin, covering: readonly ParsedRule[], finder: PatternFinder): Judge {
  const exclusion = covering.find((rule) => rule.effect === 'exclude' && coversWholeSite(rule));
  if (exclusion) return { kind: 'excluded', rule: exclusion };

  const usable = isLinkLocal(origin) ? covering.filter((rule) => rule.effect === 'exclude' || isExact(rule)) : covering;
  if (usable.length === 0) return { kind: 'unmatched' };
  const wholeSite = usable.find(coversWholeSite);
  if (wholeSite && usable.every((rule) => rule.effect === 'include')) return { kind: 'included', rule: wholeSite };
  return compilePathRules(usable, origin, finder);
}

function isExact(rule: ParsedRule): boolean {
  return rule.kind === 'plain' && rule.host.kind === 'exact';
}
