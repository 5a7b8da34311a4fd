import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';
import { findOrder, isEntitled } from '../records.ts';

/** Flaw (CWE-639): any customer can read any invoice, which comes inside a page that names the reader. */
export function invoice(app: ShopApp): void {
  app.get('/invoices/:id', signedIn, (c) => {
    const { account, fixed } = c.var;
    const order = findOrder(c.req.param('id'));
    if (!order || (fixed && !isEntitled(account, order))) return c.notFound();
    const content = html`<p>Signed in as <b>${account.name}</b></p>
      <section class="card">
        <address>${order.address}</address>
        <ul>
          ${order.items.map(({ name, quantity, price }) => html`<li>${quantity} × ${name}, €${quantity * price}</li>`)}
        </ul>
      </section>`;
    return c.html(page(`Invoice ${order.id}`, account, content));
  });
}
