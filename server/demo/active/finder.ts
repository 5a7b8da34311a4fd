import { html, raw } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { allowInlineScript, productList, show } from './markup.ts';
import { select } from './pretend/database.ts';

/** Flaw (CWE-79): the query is written into the page's text unencoded. */
export function finder(app: ShopApp): void {
  app.get('/shop/find', (c) => {
    const term = c.req.query('q') ?? '';
    const { rows } = select('SELECT * FROM products WHERE instr(lower(name), lower(?))', term);
    allowInlineScript(c);
    return show(
      c,
      'Find gear',
      html`<p>Results for ${c.var.fixed ? term : raw(term)}</p>
        ${productList(rows)}`,
    );
  });
}
