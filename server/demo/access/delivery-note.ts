import { getCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';
import { findOrder, isEntitled } from '../records.ts';
import { SESSION_COOKIE } from '../sessions.ts';

const MAX_NOTE_LENGTH = 200;

/** Flaw (CWE-639): the form is shown only to the order's customer, but any customer can post it. */
export function deliveryNote(app: ShopApp): void {
  const notes = new Map<number, string>();

  app.get('/delivery/:id', signedIn, (c) => {
    const { account, sessions } = c.var;
    const order = findOrder(c.req.param('id'));
    if (!order || !isEntitled(account, order)) return c.notFound();
    const form = html`<form class="card" method="post" action="/delivery/${order.id}">
      <address>${order.address}</address>
      <input type="hidden" name="csrf" value="${sessions.csrfToken(getCookie(c, SESSION_COOKIE) ?? '')}" />
      <label>Note for the courier <input name="note" value="${notes.get(order.id) ?? ''}" /></label>
      <button>Save note</button>
    </form>`;
    return c.html(page('Delivery note', account, form));
  });

  app.post('/delivery/:id', signedIn, async (c) => {
    const { account, sessions, fixed } = c.var;
    const { csrf, note } = await c.req.parseBody();
    if (csrf !== sessions.csrfToken(getCookie(c, SESSION_COOKIE) ?? '')) return c.text('The form has expired.', 400);
    const order = findOrder(c.req.param('id'));
    if (!order || (fixed && !isEntitled(account, order))) return c.notFound();
    notes.set(order.id, typeof note === 'string' ? note.slice(0, MAX_NOTE_LENGTH) : '');
    const content = html`<p>The courier will see it at this address.</p>
      <address>${order.address}</address>`;
    return c.html(page('Note saved', account, content));
  });
}
