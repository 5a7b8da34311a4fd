import ipaddr from 'ipaddr.js';
import punycode from 'punycode/punycode.js';

export type Scheme = 'http' | 'https';

/** Where a URL leads, in one spelling. */
export interface Origin {
  scheme: Scheme;
  host: string;
  port: number;
  ip: ipaddr.IPv4 | ipaddr.IPv6 | undefined;
}

export const DEFAULT_PORT = { http: 80, https: 443 } as const;

const SCHEMES = new Map<string, Scheme>([
  ['http', 'http'],
  ['ws', 'http'],
  ['https', 'https'],
  ['wss', 'https'],
]);

export function webScheme(name: string): Scheme | undefined {
  return SCHEMES.get(name.toLowerCase());
}

/** The browser's own parser decides what the host is, since the browser is what connects to it. */
export function originOf(url: URL | null): Origin | undefined {
  const scheme = url && webScheme(url.protocol.slice(0, -1));
  if (!scheme) return undefined;
  const name = url.hostname.replace(/(?<!\.)\.+$/, '');
  if (name === '') return undefined;
  const literal = name.startsWith('[') ? name.slice(1, -1) : /^\d+(\.\d+){3}$/.exec(name)?.[0];
  const ip = literal !== undefined && ipaddr.isValid(literal) ? ipaddr.process(literal) : undefined;
  const host = ip?.kind() === 'ipv4' ? ip.toString() : name;
  return { scheme, host, port: url.port === '' ? DEFAULT_PORT[scheme] : Number(url.port), ip };
}

export function hostAndPort({ scheme, host, port }: Origin): string {
  return port === DEFAULT_PORT[scheme] ? host : `${host}:${port}`;
}

export function unicodeHost(host: string): string {
  try {
    return host.includes('xn--') ? punycode.toUnicode(host) : host;
  } catch {
    // A label may start with xn-- and not be punycode, and then it has no other spelling.
    return host;
  }
}

/** `a.b.test`, `b.test` and `test`. */
export function hostAndParents(host: string): string[] {
  const names = [host];
  // No DNS name is longer than 253 characters, which bounds the work on a made-up host.
  for (let dot = host.indexOf('.', host.length - 254); dot !== -1; dot = host.indexOf('.', dot + 1)) {
    names.push(host.slice(dot + 1));
  }
  return names;
}

export function isLinkLocal({ ip }: Origin): boolean {
  return ip?.range() === 'linkLocal';
}

function isThisMachine({ host, ip }: Origin): boolean {
  if (ip) return ip.range() === 'loopback' || ip.range() === 'unspecified';
  return /(^|\.)localhost$|^localhost6?\.localdomain6?$|^localhost6$|^ip6-(localhost|loopback)$/.test(host);
}

/** The scheme plays no part: whatever is spoken to a port reaches the program that listens there. */
export function isSameListener(a: Origin, b: Origin): boolean {
  return a.port === b.port && (a.host === b.host || (isThisMachine(a) && isThisMachine(b)));
}
