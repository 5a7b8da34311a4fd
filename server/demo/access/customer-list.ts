import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';
import { accounts, profileOf } from '../records.ts';

/** Flaw (CWE-862): only the admin is shown the link to the customer list, but any customer can open it. */
export function customerList(app: ShopApp): void {
  app.get('/admin/customers', signedIn, (c) => {
    const { account, fixed } = c.var;
    if (fixed && account.role !== 'admin') return c.html(page('Staff only', account, html`<p>Ask the staff.</p>`), 403);
    const rows = [accounts.alice, accounts.bob].map((customer) => {
      const { number, email, phone } = profileOf(customer);
      return html`<tr>
        ${[number, customer.name, email, phone].map((value) => html`<td>${value}</td>`)}
      </tr>`;
    });
    return c.html(
      page(
        'Customers',
        account,
        html`<table class="card">
          ${rows}
        </table>`,
      ),
    );
  });
}
