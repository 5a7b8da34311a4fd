import type { PatternFinder } from './match-patterns.ts';
import type { Origin } from './origin.ts';
import { climbedPaths, foldCase, foldPath, pathReadings, spellPath } from './path.ts';
import type { PlainRule } from './plain-rule.ts';
import type { ParsedRule } from './rule.ts';

/** What the path and query of a URL come to, under the rules that cover its origin. */
export type PathOutcome =
  | { kind: 'included' | 'excluded' | 'escapes'; rule: ParsedRule }
  | { kind: 'unmatched' | 'unreadable' };

export function coversWholeSite(rule: ParsedRule): boolean {
  if (rule.kind === 'plain') return rule.path === '' && rule.query === '';
  return rule.kind === 'match' && !rule.path;
}

/** The caller has already dealt with exclusions of the whole site. */
export function compilePathRules(
  rules: readonly ParsedRule[],
  origin: Origin,
  finder: PatternFinder,
): (url: URL) => PathOutcome {
  const exclusionOf = indexByPath(rules, 'exclude', origin, finder);
  const includeOf = indexByPath(rules, 'include', origin, finder);
  const hasExclusions = rules.some((rule) => rule.effect === 'exclude');
  const wholeSite = rules.find((rule) => rule.effect === 'include' && coversWholeSite(rule));

  return (url) => {
    const readings = pathReadings(url.pathname);
    if (!readings) return wholeSite && !hasExclusions ? { kind: 'included', rule: wholeSite } : { kind: 'unreadable' };
    for (const reading of hasExclusions ? readings : []) {
      const rule = exclusionOf(reading, url);
      if (rule) return { kind: 'excluded', rule };
    }
    if (wholeSite) return { kind: 'included', rule: wholeSite };

    const rule = includeOf(spellPath(url.pathname), url) ?? includeOf(url.pathname, url);
    if (!rule) return { kind: 'unmatched' };
    const staysInside = climbedPaths(readings).every((path) => includeOf(path, url) !== undefined);
    return { kind: staysInside ? 'included' : 'escapes', rule };
  };
}

/** Prefixes are looked up segment by segment, so that thousands of them on one host cost no more than a few. */
function indexByPath(
  all: readonly ParsedRule[],
  effect: ParsedRule['effect'],
  origin: Origin,
  finder: PatternFinder,
): (path: string, url: URL) => ParsedRule | undefined {
  const rules = all.filter((rule) => rule.effect === effect);
  const findPattern = finder(
    rules.filter((rule) => rule.kind !== 'plain'),
    origin,
  );
  const prefixes = Map.groupBy(
    rules.filter((rule) => rule.kind === 'plain'),
    (rule) => (effect === 'exclude' ? foldPath(rule.path) : rule.path),
  );
  const longest = prefixes.keys().reduce((length, prefix) => Math.max(length, prefix.length), -1);

  return (path, url) => {
    const key = `${effect === 'exclude' ? foldCase(path) : path}/`;
    for (let end = 0; end !== -1 && end <= longest; end = key.indexOf('/', end + 1)) {
      const rule = prefixes.get(key.slice(0, end))?.find((candidate) => coversQuery(candidate, url));
      if (rule) return rule;
    }
    return findPattern(path);
  };
}

/** Servers differ on which of two same-named parameters counts, so an exclusion needs one and an include all. */
function coversQuery({ effect, query }: PlainRule, url: URL): boolean {
  if (query === '') return true;
  const wanted = new URLSearchParams(query);
  if (effect === 'include') {
    return wanted.keys().every((name) => {
      return JSON.stringify(url.searchParams.getAll(name)) === JSON.stringify(wanted.getAll(name));
    });
  }
  const given = [...url.searchParams, ...new URLSearchParams(url.search.replaceAll(';', '&'))];
  return wanted.entries().every(([name, value]) => {
    return given.some(([otherName, otherValue]) => {
      return foldCase(otherName) === foldCase(name) && (value === '' || foldCase(otherValue) === foldCase(value));
    });
  });
}
