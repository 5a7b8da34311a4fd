import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page, type Markup } from '../page.ts';
import { ordersOf, profileOf, type Order } from '../records.ts';

/** Decoy: everyone asks for the same URL, and gets their own data. It also links to the rest of this folder. */
export function account(app: ShopApp): void {
  app.get('/account', signedIn, (c) => {
    const { account: user } = c.var;
    const { email, phone } = profileOf(user);
    const content = html`<section class="card">
        <p>E-mail: ${email}</p>
        <p>Phone: ${phone}</p>
        <p>
          <a href="/api/me">Your details</a> · <a href="/api/loyalty">Points</a> ·
          <a href="/api/wish-list">Wish list</a> · <a href="/offers/1">Members' offer</a> ·
          <a href="/products/1">Bestseller</a>
        </p>
      </section>
      ${ordersOf(user).map(orderLinks)}`;
    return c.html(page('Your account', user, content));
  });

  app.get('/api/me', signedIn, (c) => {
    const { username, name, role } = c.var.account;
    const { email, phone } = profileOf(c.var.account);
    return c.json({ username, name, role, email, phone });
  });
}

function orderLinks({ id }: Order): Markup {
  return html`<p class="card">
    Order ${id}: <a href="/invoices/${id}">Invoice</a> · <a href="/receipts/${id}">Receipt</a> ·
    <a href="/api/tracking/${id}">Tracking</a> · <a href="/returns/${id}">Return</a> ·
    <a href="/delivery/${id}">Delivery note</a>
  </p>`;
}
