import { setCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { randomBytes } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Flaw (CWE-1004): scripts can read the chat's session cookie. */
export function support(app: ShopApp): void {
  app.get('/support', signedIn, (c) => {
    const options = { path: '/support', httpOnly: c.var.fixed, sameSite: 'Strict' } as const;
    setCookie(c, 'chat_session', randomBytes(16).toString('hex'), options);
    return c.html(page('Support chat', c.var.account, html`<p>Nobody is online just now.</p>`));
  });
}
