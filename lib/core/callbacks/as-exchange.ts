import type { NewExchange } from '../exchange.ts';
import type { Interaction } from './stored.ts';

/** The origin is the address's own and never the `Host` header's, so a sender cannot claim to be a target. */
export function asExchange(addressUrl: string, interaction: Interaction): NewExchange {
  const { at, method, target, headers, body, incomplete } = interaction;
  const url = `${new URL(addressUrl).origin}/${target.replace(/^\//, '')}`;
  return {
    startedAt: at,
    durationMs: 0,
    source: 'import',
    resourceType: 'other',
    request: { method, url, headers, body: { bytes: Uint8Array.fromBase64(body), incomplete } },
  };
}
