import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Decoy: a public page, with an id in its URL, contact details and a customer's name in it. */
export function catalogue(app: ShopApp): void {
  app.get('/products/1', (c) => {
    const content = html`<section class="card">
      <p>Holds 350 ml. €9.50</p>
      <blockquote>Survived three summers. <cite>Alice Marsh</cite></blockquote>
      <p>Phone: +44 7700 900000</p>
    </section>`;
    return c.html(page('Enamel camping mug', c.var.visitor, content));
  });
}
