import { rangeHolds, type IpRange } from './ip-range.ts';
import { DEFAULT_PORT, isLinkLocal, originOf, type Scheme } from './origin.ts';
import { outlines } from './outline.ts';
import { foldPath } from './path.ts';
import type { MatchRule, RegexRule } from './pattern-rule.ts';
import { escapePattern, splitLiteralOrigin } from './pattern.ts';
import type { PlainRule } from './plain-rule.ts';
import type { ParsedRule } from './rule.ts';
import { staysInSites } from './sites.ts';

/** An advanced rule. A field that is left out matches anything. */
export interface BurpRule {
  enabled: boolean;
  protocol: Scheme | 'any';
  host?: string | undefined;
  port?: string | undefined;
  file?: string | undefined;
}

interface Conversion {
  converted: BurpRule[];
  caveat?: string;
}

const ANYTHING: BurpRule = { enabled: true, protocol: 'any' };

/** Throws when Burp could only have the rule in a form that lets more in. */
export function toBurpRules(rule: ParsedRule): Conversion {
  if (rule.kind === 'plain') return fromPlain(rule);
  return rule.kind === 'match' ? { converted: [fromMatch(rule)] } : fromRegex(rule);
}

function fromPlain(rule: PlainRule): Conversion {
  const { effect, scheme, port, path, query } = rule;
  const host = hostField(rule);
  const written = port === undefined || port === '*' ? undefined : `^${port}$`;
  if (effect === 'include') {
    if (query !== '') throw new Error('Burp ignores the query, so the rule would let more in.');
    const ports = port === undefined ? `^${scheme ? DEFAULT_PORT[scheme] : '(80|443)'}$` : written;
    const file = path === '' ? undefined : `(?-i)^${escapePattern(path)}(/|$)`;
    return { converted: [{ ...ANYTHING, protocol: scheme ?? 'any', host, port: ports, file }] };
  }
  const spellings = new Set([
    path,
    new URL(`http://host${foldPath(path).replace(/[%?#]/g, encodeURIComponent)}`).pathname,
  ]);
  const file = path === '' ? undefined : `^(${[...spellings].map(escapePattern).join('|')})([/;]|$)`;
  const protocol = port === undefined ? 'any' : (scheme ?? 'any');
  const converted: BurpRule[] = [{ ...ANYTHING, protocol, host, port: written, file }];
  return query === '' ? { converted } : { converted, caveat: 'Burp ignores the query, so the whole path is excluded.' };
}

function hostField({ effect, host }: PlainRule): string | undefined {
  if (host.kind === 'range') return rangeField(effect, host.range);
  if (host.kind === 'any') return undefined;
  if (host.kind === 'wildcard') return `^.*\\.${escapePattern(host.name)}$`;
  // Burp may see an IPv6 host with or without its brackets.
  if (effect === 'exclude' && host.name.startsWith('[')) return `^\\[?${host.name.slice(1, -1)}\\]?$`;
  return `^${escapePattern(host.name)}$`;
}

function rangeField(effect: ParsedRule['effect'], range: IpRange): string {
  if (range.low.length !== 4) throw new Error("Burp's documented IP ranges are IPv4 only.");
  if (effect === 'include' && rangeHolds(range, [169, 254])) throw linkLocalError();
  return range.text;
}

function linkLocalError(): Error {
  return new Error('In Burp, the rule would let in link-local addresses.');
}

function fromMatch({ effect, scheme, host, range, port, path, sites }: MatchRule): BurpRule {
  if (host && sites && !staysInSites(host, sites)) {
    throw new Error('In Burp, the host pattern could match other sites. Anchor it, as in ^shop\\.example\\.test$.');
  }
  if ([...(sites?.networks ?? []), ...(sites?.domains ?? [])].some(isLinkLocalHost)) throw linkLocalError();
  const hosts = range ? rangeField(effect, range) : host?.source;
  return { ...ANYTHING, protocol: scheme ?? 'any', host: hosts, port: port?.source, file: path?.source };
}

function isLinkLocalHost(host: string): boolean {
  const origin = originOf(URL.parse(`http://${host}`));
  return origin !== undefined && isLinkLocal(origin);
}

function fromRegex({ effect, url }: RegexRule): Conversion {
  const { origin: written = '', rest = '' } = splitLiteralOrigin(url.source) ?? {};
  const origin = originOf(URL.parse(written));
  // An alternative or a quantifier could reach back over the origin.
  const isSeparable = /^\/(?![?*+{])/.test(rest) && !withoutGroups(rest).includes('|');
  if (origin && isSeparable) {
    if (effect === 'include' && isLinkLocal(origin)) throw linkLocalError();
    const host = effect === 'include' ? escapePattern(origin.host) : origin.host;
    const fields = { protocol: origin.scheme, host: `^${host}$`, port: `^${origin.port}$`, file: `^${rest}$` };
    return { converted: [{ ...ANYTHING, ...fields }] };
  }
  const cause = 'Burp has no pattern for a whole URL';
  const words = effect === 'exclude' ? requiredWords(url.source) : undefined;
  if (words === undefined) throw new Error(`${cause}, and this one cannot be split into host and path.`);
  return {
    converted: [
      { ...ANYTHING, host: words },
      { ...ANYTHING, file: words },
    ],
    caveat: `${cause}, so every host and path that holds "${words}" is excluded.`,
  };
}

function withoutGroups(source: string): string {
  let rest = source.replace(/\\.|\[\^?\]?(?:\\.|[^\]\\])*\]/g, '');
  while (/\([^()]*\)/.test(rest)) rest = rest.replace(/\([^()]*\)/g, '');
  return rest;
}

/** A pattern that is found in the host or the path of every URL that the given one matches. */
function requiredWords(source: string): string | undefined {
  const words = outlines(source).map((outline) => {
    const word = outline
      .match(/[a-z][\w.?-]+/g)
      ?.findLast((candidate) => !'https'.includes(candidate.replace(/\W.*/, '')));
    return word?.replace(/\W+$/, '').replaceAll('.', '\\.').replaceAll('?', '.');
  });
  return words.includes(undefined) ? undefined : [...new Set(words)].join('|');
}
