import type { Context } from 'hono';
import { setCookie } from 'hono/cookie';
import type { ShopApp } from '../context.ts';
import { postedForm } from './markup.ts';
import { localAddress } from './local-address.ts';

export const REGIONS = ['north', 'south', 'west'];

export function rememberRegion(c: Context, region: string): void {
  setCookie(c, 'region', region, { path: '/', httpOnly: true, sameSite: 'Lax' });
}

/** Flaw (CWE-601): the way back must begin with a slash, but so does `//another.site`. */
export function region(app: ShopApp): void {
  app.post('/shop/region', postedForm, (c) => {
    const [chosen, back] = [c.var.field('region'), c.var.field('back')];
    if (REGIONS.includes(chosen)) rememberRegion(c, chosen);
    if (c.var.fixed) return c.redirect(localAddress(c, back), 303);
    return c.redirect(/^\/[!-~]*$/.test(back) ? back : '/shop', 303);
  });
}
