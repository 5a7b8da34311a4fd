import type { ScopeRule } from '../engagement.ts';
import { parseIpRange, refuseBoundlessRange, type IpRange } from './ip-range.ts';
import { webScheme, type Scheme } from './origin.ts';
import { compilePattern, withoutBlanks, type Pattern } from './pattern.ts';
import { sitesOfHostPattern, sitesOfUrlPattern, type Sites } from './sites.ts';

/** `regex: PATTERN`, as in ZAP: the pattern must match the whole URL up to its query. */
export interface RegexRule extends ScopeRule {
  kind: 'regex';
  url: Pattern;
  /** What an include is confined to. */
  sites: Sites | undefined;
}

/** `match: scheme=… host=… port=… path=…`, as in Burp: each pattern is searched for in its part of the URL. */
export interface MatchRule extends ScopeRule {
  kind: 'match';
  scheme: Scheme | undefined;
  host: Pattern | undefined;
  /** Set in place of `host` when that field holds an IP range. */
  range: IpRange | undefined;
  port: Pattern | undefined;
  path: Pattern | undefined;
  sites: Sites | undefined;
}

export type MatchFields = Partial<Record<(typeof FIELDS)[number], string | undefined>>;

const FIELDS = ['scheme', 'host', 'port', 'path'] as const;
const EXAMPLE = 'match: scheme=https host=^shop\\.example\\.test$ port=^443$ path=^/api/';

/** A host that is called `regex` or `match` may still have a port. */
export const PATTERN_RULE = /^(regex|match):(?![\d*])\s*(.*)$/is;

export function parseRegexRule(effect: ScopeRule['effect'], source: string): RegexRule {
  if (source === '') throw new Error('"regex:" needs a pattern, as in "regex: https://shop\\.example\\.test/.*".');
  const url = compilePattern(withoutBlanks(source));
  const sites = effect === 'include' ? sitesOfUrlPattern(url) : undefined;
  return { kind: 'regex', effect, text: `regex: ${url.source}`, url, sites };
}

export function parseMatchRule(effect: ScopeRule['effect'], body: string): MatchRule {
  const fields = readFields(body);
  const scheme = fields.scheme === undefined ? undefined : webScheme(fields.scheme);
  if (fields.scheme !== undefined && !scheme) {
    throw new Error(`"${fields.scheme}" is not a web scheme. Use http or https, or leave it out.`);
  }
  const range = fields.host === undefined ? undefined : parseIpRange(fields.host);
  const host = range ? undefined : optionalPattern(fields.host);
  let sites: Sites | undefined;
  if (effect === 'include') {
    if (range) refuseBoundlessRange(range);
    else if (host) sites = sitesOfHostPattern(host);
    else throw new Error('An include with no host covers every host, as a bare * would. Name the host.');
    // Searched for, a bare 443 would let in 8443 as well.
    fields.port = fields.port?.replace(/^\d+$/, '^$&$');
  }
  const text = formatMatchRule({ ...fields, scheme, host: range?.text ?? fields.host });
  const [port, path] = [fields.port, fields.path].map(optionalPattern);
  return { kind: 'match', effect, text, scheme, host, range, port, path, sites };
}

export function formatMatchRule(fields: MatchFields): string {
  const written = FIELDS.flatMap((name) => (fields[name] ? [`${name}=${withoutBlanks(fields[name])}`] : []));
  return ['match:', ...written].join(' ');
}

function readFields(body: string): MatchFields {
  const fields: MatchFields = {};
  for (const word of body.split(/\s+/)) {
    const name = FIELDS.find((field) => word.toLowerCase().startsWith(`${field}=`));
    if (name === undefined || name in fields || word.length === name.length + 1) {
      throw new Error(`"match:" takes scheme, host, port and path, once each and with no spaces, as in "${EXAMPLE}".`);
    }
    fields[name] = word.slice(name.length + 1);
  }
  return fields;
}

function optionalPattern(source: string | undefined): Pattern | undefined {
  return source === undefined ? undefined : compilePattern(source);
}
