import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { page } from '../page.ts';
import { findOrder, isEntitled } from '../records.ts';

/** Decoy: whoever may not have the page gets a sign-in page, with a 200. */
export function returns(app: ShopApp): void {
  app.get('/returns/:id', (c) => {
    const { visitor } = c.var;
    const order = findOrder(c.req.param('id'));
    if (!visitor || !order || !isEntitled(visitor, order))
      return c.html(page('Sign in', visitor, html`<p><a href="/login">Sign in</a> as this order's customer.</p>`));
    const content = html`<p>We will collect ${order.items.map(({ name }) => name).join(' and ')} from:</p>
      <address>${order.address}</address>`;
    return c.html(page(`Return order ${order.id}`, visitor, content));
  });
}
