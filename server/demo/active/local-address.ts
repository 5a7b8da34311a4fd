import type { ShopContext } from '../context.ts';

/** Where a browser would go from here with `address`, if that is on this site, and else the shop's front page. */
export function localAddress(c: ShopContext, address: string): string {
  const url = URL.parse(address, c.req.url);
  return url?.origin === new URL(c.req.url).origin ? url.href : '/shop';
}
