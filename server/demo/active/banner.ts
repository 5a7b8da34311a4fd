import type { ShopApp } from '../context.ts';
import { localAddress } from './local-address.ts';

/** Flaw (CWE-601): the link that counts clicks on a banner leads wherever its query says. */
export function banner(app: ShopApp): void {
  app.get('/shop/banner', (c) => {
    const to = c.req.query('to') ?? '/shop';
    return c.redirect(c.var.fixed ? localAddress(c, to) : to.replace(/[^!-~]/gu, encodeURIComponent));
  });
}
