import { getCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { createHash } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';
import { SESSION_COOKIE } from '../sessions.ts';

function formToken(session = ''): string {
  return createHash('sha256').update(`form:${session}`).digest('hex');
}

/** Flaw (CWE-352): the form has no token, and the shop accepts it from anywhere. */
export function delivery(app: ShopApp): void {
  const notes = new Map<string, string>();

  app.get('/delivery', signedIn, (c) => {
    const { account, fixed } = c.var;
    const token = formToken(getCookie(c, SESSION_COOKIE));
    const form = html`<form class="card" method="post" action="/delivery">
      ${fixed && html`<input type="hidden" name="csrf_token" value="${token}" />`}
      <label>Where to leave parcels <input name="note" value="${notes.get(account.username)}" /></label>
      <button>Save</button>
    </form>`;
    return c.html(page('Delivery notes', account, form));
  });

  app.post('/delivery', signedIn, async (c) => {
    const { note, csrf_token: token } = await c.req.parseBody();
    if (c.var.fixed && token !== formToken(getCookie(c, SESSION_COOKIE))) return c.text('The form has expired.', 403);
    if (typeof note === 'string') notes.set(c.var.account.username, note);
    return c.redirect('/delivery', 303);
  });
}
