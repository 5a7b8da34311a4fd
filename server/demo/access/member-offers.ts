import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Decoy: it needs a sign-in and has an id in its URL, but is meant for every customer, whom it greets by name. */
export function memberOffers(app: ShopApp): void {
  app.get('/offers/1', signedIn, (c) => {
    const content = html`<p>Hello, ${c.var.account.name}</p>
      <section class="card">
        <p>Members get 15% off every tent.</p>
        <p>Orders over €50 ship free.</p>
        <p>Prices as of ${new Date().toISOString()}</p>
      </section>`;
    return c.html(page("Members' offer", c.var.account, content));
  });
}
