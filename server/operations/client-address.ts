import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';

/**
 * Who a request without a token is counted against. A client can put anything at the start of `X-Forwarded-For`, so
 * only the entries that our own proxies added at its end are believed.
 */
export function clientAddress({ headersDistinct, socket }: IncomingMessage, proxies: number): string {
  const forwarded = headersDistinct['x-forwarded-for']?.join(',').split(',') ?? [];
  const hops = [...forwarded, socket.remoteAddress ?? ''];
  const client = (hops.at(-1 - proxies) ?? hops[0] ?? '').trim();
  // Some balancers add the client's port.
  const text = client.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  if (!ipaddr.isValid(text)) return socket.remoteAddress ?? '';
  const address = ipaddr.process(text);
  // One IPv6 client commonly has a whole /64.
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
