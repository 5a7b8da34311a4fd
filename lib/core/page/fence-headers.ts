import type { Header, HttpResponse } from '../exchange.ts';

/** They would touch the tester's own state, make the browser contact a host, or no longer describe the body. */
const WITHHELD = new Set([
  'set-cookie',
  'set-login',
  'clear-site-data',
  'strict-transport-security',
  'secure-session-registration',
  'alt-svc',
  'link',
  'nel',
  'report-to',
  'reporting-endpoints',
  'speculation-rules',
  'connection-allowlist',
  'connection-allowlist-report-only',
  'content-encoding',
  'content-length',
  'transfer-encoding',
  // These would part a page from its keeper, or from the frame that holds it.
  'origin-agent-cluster',
  'document-isolation-policy',
  'x-frame-options',
]);

/** It leaves out `ws:` and `wss:`, whose handshakes the debugger cannot hold. */
export const NO_SOCKETS = 'connect-src http: https: data: blob:';
export const WORKER_EXTRAS = "data: blob: 'unsafe-eval'";

function forBrowser([name, value]: Header, url: string): Header[] {
  const lower = name.toLowerCase();
  if (WITHHELD.has(lower)) return [];
  if (lower === 'location') return [[name, URL.parse(value, url)?.href ?? value]];
  if (!lower.startsWith('content-security-policy')) return [[name, value]];
  return [[name, value.replace(/(?<=^|[;,])\s*frame-ancestors[^;,]*/gi, '')]];
}

const patternOf = (origin: string): string => `"${origin.replace(/\[.*\]/, (ip) => ip.replaceAll(':', '\\\\:'))}/*"`;

/** A document's headers as the fenced page gets them. The browser refuses every origin that is not `reachable`. */
export function documentHeaders({ headers }: HttpResponse, url: string, reachable: readonly string[]): Header[] {
  return [
    ...headers.flatMap((header) => forBrowser(header, url)),
    ['Content-Security-Policy', NO_SOCKETS],
    ['Connection-Allowlist', `(${reachable.map(patternOf).join(' ')}); redirects=allow`],
    ['X-DNS-Prefetch-Control', 'off'],
  ];
}

/**
 * Any other response may become a worker, for which the browser ignores `Connection-Allowlist`. A worker outlives its
 * frame for a moment, and the debugger's hold with it, so a policy of its own has to keep it in.
 */
export function resourceHeaders({ headers }: HttpResponse, url: string, reachable: readonly string[]): Header[] {
  return [
    ...headers.flatMap((header) => forBrowser(header, url)),
    ['Content-Security-Policy', `default-src ${reachable.join(' ')} ${WORKER_EXTRAS}`],
  ];
}
