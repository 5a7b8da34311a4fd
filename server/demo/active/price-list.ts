import type { ShopApp } from '../context.ts';
import { select } from './pretend/database.ts';
import { writeRawHeader } from './pretend/raw-header.ts';

/** Flaw (CWE-113): the list's name goes into a header with its line breaks. */
export function priceList(app: ShopApp): void {
  app.get('/shop/price-list', (c) => {
    const name = c.req.query('name') ?? 'prices';
    writeRawHeader(c, `Content-Disposition: inline; filename=${c.var.fixed ? encodeURIComponent(name) : name}`);
    const { rows } = select('SELECT name, price FROM products');
    return c.text(rows.map((row) => Object.values(row).join('\t')).join('\n'));
  });
}
