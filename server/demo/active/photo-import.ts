import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { getForm, show } from './markup.ts';
import { visit } from './pretend/outbound.ts';

/** Flaw (CWE-918): the server fetches whatever address the query names. */
export function photoImport(app: ShopApp): void {
  app.get('/shop/photos', (c) => {
    const address = c.req.query('url');
    if (address && !c.var.fixed) visit(c, address);
    const form = getForm(
      '/shop/photos',
      "Your photo's address",
      'url',
      address ?? 'https://photos.example.test/camp.jpg',
    );
    return show(c, 'Photo wall', html`${form}${address && html`<p>Thank you. We will look at it soon.</p>`}`);
  });
}
