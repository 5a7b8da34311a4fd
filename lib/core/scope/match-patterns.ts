import { RE2Set } from 're2js';
import { originSpellings } from './match-origin.ts';
import type { Origin } from './origin.ts';
import type { MatchRule, RegexRule } from './pattern-rule.ts';
import { PATTERN_FLAGS } from './pattern.ts';
import type { ParsedRule } from './rule.ts';

type PatternRule = MatchRule | RegexRule;
type Search = (text: string) => PatternRule[];

/** Given some of a scope's rules and an origin, returns a search for the first of them that covers a path. */
export type PatternFinder = (
  rules: readonly PatternRule[],
  origin: Origin,
) => (path: string) => PatternRule | undefined;

/** With more than this, one pass of all the scope's patterns together beats trying each. */
const FEW = 16;

export function patternFinder(all: readonly ParsedRule[]): PatternFinder {
  let together: { urls: Search; paths: Search } | undefined;
  return (rules, origin) => {
    const origins = originSpellings(origin);
    const urlsOf = (path: string): string[] => {
      const urls = origins.map((spelling) => spelling + path);
      return path === '/' ? [...urls, ...origins] : urls;
    };
    if (rules.length <= FEW) {
      return (path) =>
        rules.find((rule) =>
          rule.kind === 'match' ? rule.path?.foundIn(path) : urlsOf(path).some((url) => rule.url.matchesAll(url)),
        );
    }
    const { urls, paths } = (together ??= compileTogether(all));
    const wanted = new Set(rules);
    return (path) => [...paths(path), ...urlsOf(path).flatMap(urls)].find((rule) => wanted.has(rule));
  };
}

function compileTogether(all: readonly ParsedRule[]): { urls: Search; paths: Search } {
  const urls = all.filter((rule) => rule.kind === 'regex').map((rule) => ({ rule, source: rule.url.source }));
  const paths = all.flatMap((rule) => (rule.kind === 'match' && rule.path ? [{ rule, source: rule.path.source }] : []));
  // A set is far faster when it need not try every starting place.
  const { anchored = [], floating = [] } = Object.groupBy(paths, ({ source }) =>
    /^\^\/[^|]*$/.test(source) ? 'anchored' : 'floating',
  );
  const searches = [compileSet(RE2Set.ANCHOR_START, anchored), compileSet(RE2Set.UNANCHORED, floating)];
  return { urls: compileSet(RE2Set.ANCHOR_BOTH, urls), paths: (path) => searches.flatMap((search) => search(path)) };
}

function compileSet(anchor: number, members: readonly { rule: PatternRule; source: string }[]): Search {
  if (members.length === 0) return () => [];
  const set = new RE2Set(anchor, PATTERN_FLAGS);
  for (const { source } of members) set.add(source);
  set.compile();
  return (text) => set.match(text).flatMap((index) => members[index]?.rule ?? []);
}
