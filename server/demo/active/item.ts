import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { show } from './markup.ts';
import { select } from './pretend/database.ts';

/** Flaw (CWE-89): the path's id goes into SQL as a number. An error looks the same as a missing product. */
export function item(app: ShopApp): void {
  app.get('/shop/items/:id', (c) => {
    const id = c.req.param('id');
    const [product] = (
      c.var.fixed
        ? select('SELECT name, price FROM products WHERE id = ?', id)
        : select(`SELECT name, price FROM products WHERE id = ${id}`)
    ).rows;
    if (!product) return show(c, 'No such product', html`<p>We may have stopped selling it.</p>`, 404);
    return show(c, String(product.name), html`<p class="card">€${product.price}, with free delivery.</p>`);
  });
}
