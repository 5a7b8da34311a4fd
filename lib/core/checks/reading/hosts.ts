import { getDomain } from 'tldts';

/** Browsers treat these as secure without TLS, since their traffic never reaches a network. */
export function isLoopback(hostname: string): boolean {
  return /^127(?:\.\d+){3}$|^\[::1\]$|(?:^|\.)localhost\.?$/.test(hostname);
}

export function isCleartext(url: URL | null): boolean {
  return url !== null && (url.protocol === 'http:' || url.protocol === 'ws:') && !isLoopback(url.hostname);
}

export function isSameSite(one: URL, other: URL): boolean {
  const [first, second] = [one, other].map(({ hostname }) =>
    isLoopback(hostname) ? 'localhost' : (getDomain(hostname, { allowPrivateDomains: true }) ?? hostname),
  );
  return first === second;
}

/** A name that testers make up, and that no site would have on its list of partners. */
export function isMadeUp(candidate: URL, target: URL): boolean {
  const isHostile = /(?:^|[.-])(?:evil|attacker|malicious|untrusted)(?:[.-]|$)|\.invalid$/;
  const isReserved = /(?:^|\.)example(?:\.(?:com|net|org))?$/;
  if (isSameSite(candidate, target)) return false;
  return (
    isHostile.test(candidate.hostname) || (isReserved.test(candidate.hostname) && !isReserved.test(target.hostname))
  );
}
