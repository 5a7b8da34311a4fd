import type { ShopApp } from '../context.ts';
import { jsonField } from './markup.ts';
import { select } from './pretend/database.ts';

/** Flaw (CWE-89): a JSON member goes into SQL as a number, and the database's errors are shown. */
export function stock(app: ShopApp): void {
  app.post('/api/shop/stock', async (c) => {
    const id = await jsonField(c, 'product');
    if (typeof id !== 'number' && typeof id !== 'string') return c.json({ error: 'Name a product.' }, 400);
    const { rows, error } = c.var.fixed
      ? select('SELECT name, stock FROM products WHERE id = ?', id)
      : select(`SELECT name, stock FROM products WHERE id = ${id}`);
    return error && !c.var.fixed ? c.json({ error }, 500) : c.json({ products: rows });
  });
}
