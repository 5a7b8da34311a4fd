import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { productList, show } from './markup.ts';
import { select } from './pretend/database.ts';

/** Flaw (CWE-89): the category goes into a quoted SQL string, and the database's errors are shown. */
export function categories(app: ShopApp): void {
  app.get('/shop/products', (c) => {
    const category = c.req.query('category') ?? 'camping';
    const { rows, error } = c.var.fixed
      ? select('SELECT id, name, price FROM products WHERE category = ?', category)
      : select(`SELECT id, name, price FROM products WHERE category = '${category}'`);
    if (error && !c.var.fixed) return show(c, 'Database error', html`<pre>${error}</pre>`, 500);
    return show(c, 'Products', productList(rows));
  });
}
