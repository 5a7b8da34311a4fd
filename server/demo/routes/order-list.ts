import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page, type Markup } from '../page.ts';
import { ordersOf, type Order } from '../records.ts';

export function orderList(app: ShopApp): void {
  app.get('/orders', signedIn, (c) => c.html(page('Your orders', c.var.account, orderCards(ordersOf(c.var.account)))));

  app.get('/api/orders', signedIn, (c) =>
    c.json({ orders: ordersOf(c.var.account).map(({ id, status }) => ({ id, status })) }),
  );
}

/** The page's script fetches each link to fill its card, so right-clicking an order always finds an exchange. */
function orderCards(orders: Order[]): Markup {
  if (orders.length === 0) return html`<p>You have no orders.</p>`;
  return html`<p class="tip">Right-click an order's link and choose “Send to Sidescope” to ask about it.</p>
    ${orders.map(
      ({ id, status }) =>
        html`<article class="card order">
          <h2><a href="/api/orders/${id}">Order ${id}</a> <span class="status">${status}</span></h2>
          <ul></ul>
          <address></address>
        </article>`,
    )}
    <p><a href="/account">Your account</a></p>
    <script type="module" src="/assets/orders.js"></script>`;
}
