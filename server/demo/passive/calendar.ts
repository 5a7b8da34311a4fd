import { html } from 'hono/html';
import { randomBytes } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Flaw (CWE-598): the link to the feed carries an access token. */
export function calendar(app: ShopApp): void {
  const token = randomBytes(20).toString('hex');

  app.get('/calendar', signedIn, (c) => {
    const feed = c.var.fixed ? '/calendar/feed' : `/calendar/feed?access_token=${token}`;
    return c.html(page('Delivery calendar', c.var.account, html`<p><a href="${feed}">Calendar feed</a></p>`));
  });

  app.get('/calendar/feed', (c) => {
    const isAllowed = c.var.visitor !== undefined || (!c.var.fixed && c.req.query('access_token') === token);
    return isAllowed ? c.text('No deliveries are planned.') : c.text('Sign in first.', 401);
  });
}
