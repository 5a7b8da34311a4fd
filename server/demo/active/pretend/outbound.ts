import { get } from 'node:http';
import type { ShopContext } from '../../context.ts';

const LOOPBACK = new Map([
  ['127.0.0.1', '127.0.0.1'],
  ['localhost', '127.0.0.1'],
  ['[::1]', '::1'],
]);
const TIMEOUT_MS = 2000;
const MAX_OPEN = 16;

let open = 0;

/** One GET, to loopback only. Nothing waits for it or reads its answer, so a visitor learns nothing from it. */
export function visit(c: ShopContext, address: string): void {
  const url = URL.parse(address);
  const host = LOOPBACK.get(url?.hostname ?? '');
  if (url?.protocol !== 'http:' || !host || open >= MAX_OPEN) return;
  const port = Number(url.port || 80);
  if (port === 0 || c.var.closedPorts.includes(port)) return;
  const options = {
    host,
    port,
    path: url.pathname + url.search,
    agent: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  get(options, (response) => response.destroy())
    .on('error', () => {})
    .on('close', () => open--);
  open++;
}
