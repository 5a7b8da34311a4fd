// As written, `https://.*\.example\.test/.*` also matches https://other.test/.example.test/, and ZAP's usual
// `https://example.test.*` also matches example.test.other.test. Nobody means that, so a regular expression includes
// hosts only within the sites that it spells out.

import { getDomain } from 'tldts';
import { hostAndParents, type Origin } from './origin.ts';
import { outlines } from './outline.ts';
import type { Pattern } from './pattern.ts';
import { canonicalHost, isPublicSuffix } from './plain-rule.ts';

export interface Sites {
  /** Registrable domains, and hosts that have none. */
  domains: string[];
  /** The digits with which the IPv4 addresses start. */
  networks: string[];
}

export function sitesOfHostPattern({ source }: Pattern): Sites {
  return collectSites(source, outlines(source));
}

export function sitesOfUrlPattern({ source }: Pattern): Sites {
  const hosts = outlines(source).map((outline) => {
    const [authority = ''] = outline.replace(/^[^/]*\/\//, '').split('/', 1);
    return `^${authority.replace(/^\^|\$$/g, '').replace(/:[\d*?]*$/, '')}$`;
  });
  return collectSites(source, hosts);
}

function collectSites(source: string, hostOutlines: readonly string[]): Sites {
  const domains = new Set<string>();
  const networks = new Set<string>();
  for (const outline of hostOutlines) {
    const dotted = outline.replaceAll('?', '.');
    const network = /^\^?(\d+\.[\d.]*)[\d.*]*\$?$/.exec(dotted)?.[1];
    const domain = network === undefined ? domainOf(dotted) : undefined;
    if (network !== undefined) networks.add(network);
    else if (domain !== undefined) domains.add(domain);
    else {
      throw new Error(
        `"${source}" can match hosts of any owner, as a bare * would. Spell out the domain, as in example\\.test.`,
      );
    }
  }
  return { domains: [...domains], networks: [...networks] };
}

function domainOf(outline: string): string | undefined {
  const [, lastLiteral = ''] = /([^*^$]*)$/.exec(outline.replace(/[*$.]+$/, '')) ?? [];
  const name = canonicalHost(lastLiteral.replace(/^[.-]+/, ''));
  if (name === undefined) return undefined;
  if (outline === `^${lastLiteral}$`) return name;
  return isPublicSuffix(name) ? undefined : (getDomain(name, { allowPrivateDomains: true }) ?? name);
}

export function sitesHold({ domains, networks }: Sites, { host, ip }: Origin): boolean {
  if (ip && networks.some((network) => host.startsWith(network))) return true;
  return hostAndParents(host).some((name) => domains.includes(name));
}

/** Whether the expression stays within its sites by itself, and so means the same to another tool. */
export function staysInSites({ source }: Pattern, { domains }: Sites): boolean {
  return outlines(source).every(
    (outline) =>
      /^\^[\d.]+\$$/.test(outline) ||
      domains.some((domain) => outline === `^${domain}$` || outline.endsWith(`.${domain}$`)),
  );
}
