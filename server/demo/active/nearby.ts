import { getCookie } from 'hono/cookie';
import type { ShopApp } from '../context.ts';
import { productList, show } from './markup.ts';
import { select } from './pretend/database.ts';

/** Flaw (CWE-89): a cookie goes into a quoted, bracketed SQL string. An error looks the same as an empty shelf. */
export function nearby(app: ShopApp): void {
  app.get('/shop/nearby', (c) => {
    const region = getCookie(c, 'region') ?? 'north';
    const { rows } = c.var.fixed
      ? select('SELECT id, name, price FROM products WHERE stock > 0 AND (region = ?)', region)
      : select(`SELECT id, name, price FROM products WHERE stock > 0 AND (region = '${region}')`);
    return show(c, 'In stock near you', productList(rows));
  });
}
