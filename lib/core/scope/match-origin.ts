import { rangeHolds, type IpRange } from './ip-range.ts';
import { DEFAULT_PORT, hostAndParents, unicodeHost, type Origin } from './origin.ts';
import type { MatchRule } from './pattern-rule.ts';
import type { HostPart, PlainRule } from './plain-rule.ts';
import type { ParsedRule } from './rule.ts';
import { sitesHold } from './sites.ts';

/** Returns a look-up of the rules whose host part covers an origin, which does not try every rule. */
export function indexByHost(rules: readonly ParsedRule[]): (origin: Origin) => ParsedRule[] {
  const byName = new Map<string, ParsedRule[]>();
  const unnamed: ParsedRule[] = [];
  for (const rule of rules) {
    const names = namesOf(rule);
    if (!names) unnamed.push(rule);
    for (const name of names ?? []) {
      const listed = byName.get(name) ?? [];
      listed.push(rule);
      byName.set(name, listed);
    }
  }
  return (origin) => {
    const named = hostAndParents(origin.host).flatMap((name) => byName.get(name) ?? []);
    return [...named, ...unnamed].filter((rule) => coversHost(rule, origin));
  };
}

function namesOf(rule: ParsedRule): string[] | undefined {
  if (rule.kind !== 'plain') return rule.sites?.networks.length === 0 ? rule.sites.domains : undefined;
  return rule.host.kind === 'exact' || rule.host.kind === 'wildcard' ? [rule.host.name] : undefined;
}

function coversHost(rule: ParsedRule, origin: Origin): boolean {
  if (rule.kind === 'plain') return hostPartCovers(rule.host, origin);
  if (rule.sites && !sitesHold(rule.sites, origin)) return false;
  if (rule.kind === 'regex') return true;
  const { host, range } = rule;
  if (range) return inRange(range, origin);
  return !host || hostSpellings(origin).some((spelling) => host.foundIn(spelling));
}

function hostPartCovers(host: HostPart, origin: Origin): boolean {
  if (host.kind === 'range') return inRange(host.range, origin);
  if (host.kind === 'wildcard') return origin.host.endsWith(`.${host.name}`);
  return host.kind === 'any' || origin.host === host.name;
}

function inRange(range: IpRange, { ip }: Origin): boolean {
  const bytes = ip?.toByteArray();
  return bytes?.length === range.low.length && rangeHolds(range, bytes);
}

/** A `regex:` rule has no such parts of its own: it is matched against the whole URL later. */
export function coversSchemeAndPort(rule: ParsedRule, origin: Origin): boolean {
  if (rule.kind === 'regex') return true;
  return rule.kind === 'plain' ? plainCovers(rule, origin) : matchCovers(rule, origin);
}

function plainCovers({ effect, scheme, port }: PlainRule, origin: Origin): boolean {
  // Every port takes in both 80 and 443, so such an exclusion holds under either scheme.
  if (effect === 'exclude' && port === undefined) return true;
  if (scheme && scheme !== origin.scheme) return false;
  if (port !== undefined) return port === '*' || port === origin.port;
  return scheme ? origin.port === DEFAULT_PORT[scheme] : origin.port === 80 || origin.port === 443;
}

function matchCovers({ scheme, port }: MatchRule, origin: Origin): boolean {
  return (!scheme || scheme === origin.scheme) && (!port || port.foundIn(String(origin.port)));
}

function hostSpellings({ host }: Origin): string[] {
  const other = host.startsWith('[') ? host.slice(1, -1) : unicodeHost(host);
  return other === host ? [host] : [host, other];
}

/** The ways in which the author of a regular expression may have written this origin. */
export function originSpellings(origin: Origin): string[] {
  const ports = origin.port === DEFAULT_PORT[origin.scheme] ? ['', `:${origin.port}`] : [`:${origin.port}`];
  return hostSpellings(origin).flatMap((host) => ports.map((port) => `${origin.scheme}://${host}${port}`));
}
