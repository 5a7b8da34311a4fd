import { networkInterfaces } from 'node:os';
import type { MiddlewareHandler } from 'hono';
import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';
import { LOOPBACK_HOSTS } from '../loopback.ts';
import { Refusal } from '../refusal.ts';

export interface Addresses {
  local: URL;
  /** True if the server listens on every interface. */
  everywhere: boolean;
  publicUrl: URL | undefined;
  extensionId?: string;
}

/**
 * The pages under test can reach loopback too: directly, which shows in `Origin`, or under a name of their own, which
 * shows in `Host`. A tunnel may change the port in `Host`, but another port in `Origin` is another site.
 */
export function ownAddressOnly({ local, everywhere, publicUrl, extensionId }: Addresses): MiddlewareHandler {
  const own = publicUrl ? [local, publicUrl] : [local];
  const hosts = new Set([
    ...LOOPBACK_HOSTS,
    ...own.map((url) => url.hostname),
    ...(everywhere ? interfaceHosts() : []),
  ]);
  const origins = new Set([EXTENSION_ORIGIN, ...own.map((url) => url.origin)]);
  if (extensionId) origins.add(`chrome-extension://${extensionId}`);

  return (c, next) => {
    if (!hosts.has(URL.parse(`http://${c.req.header('Host') ?? ''}`)?.hostname ?? '')) {
      throw new Refusal(403, 'The server does not answer to that host name. To use it, start it with --public-url.');
    }
    const origin = c.req.header('Origin');
    if (origin !== undefined && !origins.has(origin)) {
      const [, id] = /^chrome-extension:\/\/([a-p]{32})$/.exec(origin) ?? [];
      if (id)
        throw new Refusal(
          403,
          `The server does not know this extension. Start "sidescope serve" with --extension-id ${id}.`,
        );
      throw new Refusal(403, 'Web pages may not call the agent server. Use the Sidescope extension.');
    }
    return next();
  };
}

function interfaceHosts(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .map(({ address, family }) => (family === 'IPv6' ? `[${address}]` : address));
}
