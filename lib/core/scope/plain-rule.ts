import ipaddr from 'ipaddr.js';
import { parse as parseDomain } from 'tldts';
import type { ScopeRule } from '../engagement.ts';
import { parseIpRange, refuseBoundlessRange, type IpRange } from './ip-range.ts';
import { DEFAULT_PORT, originOf, webScheme, type Scheme } from './origin.ts';
import { spellPath } from './path.ts';

export type HostPart = { kind: 'exact' | 'wildcard' | 'any'; name: string } | { kind: 'range'; range: IpRange };

/** `[scheme://]host[:port][/path][?query]` */
export interface PlainRule extends ScopeRule {
  kind: 'plain';
  scheme: Scheme | undefined;
  host: HostPart;
  port: number | '*' | undefined;
  /** Empty for the whole site, and never with a slash at the end. */
  path: string;
  query: string;
}

type Parts = Omit<PlainRule, 'kind' | 'text'>;

const FORMS = 'Write a host, *.host, host:port, a URL prefix, an IP address or a CIDR range.';

export function parsePlainRule({ effect, text }: ScopeRule): PlainRule {
  if (/\s/.test(text)) throw new Error(`"${text}" holds a space. Give one rule at a time, with %20 for a space.`);
  const [prefix = '', schemeName] = /^([^/:]+):\/\//.exec(text) ?? [];
  const scheme = schemeName === undefined ? undefined : parseScheme(schemeName);
  const rest = text.slice(prefix.length);
  const { host, port, tail } = (prefix === '' ? splitCidr(rest) : undefined) ?? splitAuthority(rest, prefix !== '');

  if (effect === 'include' && host.kind === 'any') {
    throw new Error(`"${text}" names no host. Put the host before the path, as in shop.example.test/app.`);
  }
  if (effect === 'include' && host.kind === 'range') refuseBoundlessRange(host.range);

  const parts: Parts = { effect, scheme, host, port: parsePort(port), ...parseTail(tail) };
  if (host.kind === 'any' && (parts.path + parts.query === '' || parts.path.startsWith('//'))) {
    throw new Error(`"${text}" names no host. ${FORMS}`);
  }
  const impliedPort = effect === 'include' ? scheme && DEFAULT_PORT[scheme] : scheme ? undefined : '*';
  if (parts.port === impliedPort) parts.port = undefined;
  return { kind: 'plain', text: format(parts), ...parts };
}

function parseScheme(name: string): Scheme | undefined {
  if (/^(\*|http\*|https\?|http\(s\)|http\[s\])$/i.test(name)) return undefined;
  const scheme = webScheme(name);
  if (!scheme) throw new Error(`"${name}://" is not a web scheme. Use http:// or https://, or leave it out.`);
  return scheme;
}

interface Split {
  host: HostPart;
  port: string | undefined;
  tail: string;
}

function splitCidr(text: string): Split | undefined {
  const [, cidr, port] = /^([^/]+\/\d+)(?::([^/]*))?$/.exec(text) ?? [];
  const range = cidr === undefined ? undefined : parseIpRange(cidr);
  return range && { host: { kind: 'range', range }, port, tail: '' };
}

function splitAuthority(text: string, hasScheme: boolean): Split {
  if (!hasScheme && /^\/(?!\/)/.test(text)) return { host: { kind: 'any', name: '' }, port: undefined, tail: text };
  const [authority = ''] = text.split(/[/?#]/, 1);
  const tail = text.slice(authority.length);
  if (authority.includes('\\')) {
    throw new Error(`"${text}" holds a backslash. For a regular expression, write "match: host=…" or "regex: …".`);
  }
  if (!hasScheme && authority.includes('@')) throw new Error(`"${text}" looks like an e-mail address. ${FORMS}`);
  const address = authority.slice(authority.lastIndexOf('@') + 1);
  if (ipaddr.IPv6.isValid(address)) return { host: parseHost(`[${address}]`), port: undefined, tail };
  const [, host = '', port] = /^(\[.*\]|[^:]*)(?::(.*))?$/.exec(address) ?? [];
  return { host: parseHost(host), port, tail };
}

function parseHost(text: string): HostPart {
  if (/^[*.]*\*[*.]*$/.test(text)) {
    throw new Error('A bare * covers every host. Name the target, as in *.example.test.');
  }
  const isWildcard = text.startsWith('*.');
  const written = isWildcard ? text.slice(2) : text;
  if (written.includes('*')) {
    throw new Error(
      `In "${text}", * can only be the whole first label, as in *.example.test. Otherwise use a CIDR range or "match: host=…".`,
    );
  }
  const name = canonicalHost(written);
  const range = parseIpRange(name ?? written);
  if (range && !isWildcard) return { kind: 'range', range };
  if (name === undefined) throw new Error(`"${text}" is not a host name or an IP address. ${FORMS}`);
  if (/^\d{1,3}(\.\d{1,3}){3}$/.test(written) && written.split('.').map(Number).join('.') !== name) {
    throw new Error(`Browsers read "${written}" as ${name}, since a leading zero means octal. Remove the zeros.`);
  }
  if (!isWildcard) return { kind: 'exact', name };
  if (/^[\d.]+$|^\[/.test(name)) throw new Error(`An IP address has no subdomains. For "${text}", use a CIDR range.`);
  if (isPublicSuffix(name)) {
    throw new Error(
      `"${text}" is a wildcard over a public suffix, whose sites have many owners. Name the site, as in *.example.${name}.`,
    );
  }
  return { kind: 'wildcard', name };
}

export function canonicalHost(text: string): string | undefined {
  const host = originOf(URL.parse(`http://${text}/`))?.host;
  if (host === undefined || !/^(\w[\w-]*(\.[\w-]+)*|\[[\da-f:]+\])$/.test(host) || host.length > 253) return undefined;
  // Dropping the dots from `1..` leaves something that the browser reads differently.
  return originOf(URL.parse(`http://${host}/`))?.host === host ? host : undefined;
}

/** Any single label counts, listed or not, apart from `localhost`. */
export function isPublicSuffix(name: string): boolean {
  if (name === 'localhost') return false;
  const { publicSuffix } = parseDomain(`any.${name}`, { allowPrivateDomains: true, extractHostname: false });
  return (publicSuffix ?? name).length >= name.length;
}

function parsePort(text: string | undefined): PlainRule['port'] {
  if (text === undefined || text === '*') return text;
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535) return Number(text);
  throw new Error(`"${text}" is not a port. Use one number from 1 to 65535, or * for every port.`);
}

function parseTail(tail: string): Pick<PlainRule, 'path' | 'query'> {
  const url = new URL(`http://host${tail}`);
  if (url.hash !== '') {
    throw new Error(`The part "${url.hash}" never reaches a server, so no rule can depend on it. Remove it.`);
  }
  const path = spellPath(url.pathname).replace(/(\/\*{0,2})+$/, '');
  if (path.includes('*') || url.search.includes('*')) {
    throw new Error(`In "${tail}", * can only be the last path segment. For a pattern, write "match: host=… path=…".`);
  }
  return { path, query: url.searchParams.size === 0 ? '' : url.search };
}

function format({ scheme, host, port, path, query }: Parts): string {
  const name = host.kind === 'range' ? host.range.text : host.kind === 'wildcard' ? `*.${host.name}` : host.name;
  const origin = `${scheme ? `${scheme}://` : ''}${name}${port === undefined ? '' : `:${port}`}`;
  if (query !== '') return `${origin}${path || '/'}${query}`;
  // Without its slash, the path in 10.0.0.1/24/ would be read back as a CIDR range.
  const looksLikeCidr = /^[\d.]+$|\]$/.test(origin) && /^\/\d+(:[^/]*)?$/.test(path);
  return `${origin}${path}${looksLikeCidr ? '/' : ''}`;
}
