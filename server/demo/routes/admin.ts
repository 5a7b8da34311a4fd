import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page, type Markup } from '../page.ts';
import { orders } from '../records.ts';

export function admin(app: ShopApp): void {
  app.get('/admin', signedIn, (c) => {
    const { account } = c.var;
    if (account.role !== 'admin') return c.html(page('Staff only', account, html`<p>This page is for staff.</p>`), 403);
    return c.html(
      page(
        'All orders',
        account,
        html`${orderTable()}
          <p><a href="/admin/customers">Customers</a></p>`,
      ),
    );
  });
}

function orderTable(): Markup {
  return html`<table class="card">
    <tr>
      <th>Order</th>
      <th>Ships to</th>
      <th>Status</th>
    </tr>
    ${orders.map(
      ({ id, address, status }) =>
        html`<tr>
          <td><a href="/api/orders/${id}">${id}</a></td>
          <td>${address}</td>
          <td><span class="status">${status}</span></td>
        </tr>`,
    )}
  </table>`;
}
