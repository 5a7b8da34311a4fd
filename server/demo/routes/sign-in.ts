import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { page, type Markup } from '../page.ts';
import { accounts, type Account } from '../records.ts';
import { SESSION_COOKIE } from '../sessions.ts';

const WEEK_SECONDS = 7 * 24 * 60 * 60;

/** Flaw (CWE-1275): the session cookie has no SameSite attribute. */
export function signIn(app: ShopApp): void {
  app.get('/', (c) => c.redirect(c.var.visitor ? '/orders' : '/login'));

  app.get('/login', (c) => c.html(page('Sign in', c.var.visitor, signInForms())));

  app.post('/login', async (c) => {
    const { username, password } = await c.req.parseBody();
    const account = Object.values(accounts).find((known) => known.username === username && known.password === password);
    if (!account) return c.html(page('Sign in', c.var.visitor, signInForms('Wrong username or password.')), 401);
    const token = c.var.sessions.begin(account);
    const sameSite = c.var.fixed ? 'Lax' : undefined;
    setCookie(c, SESSION_COOKIE, token, { httpOnly: true, sameSite, maxAge: WEEK_SECONDS });
    return c.redirect(account.role === 'admin' ? '/admin' : '/orders', 303);
  });

  app.post('/logout', (c) => {
    c.var.sessions.end(getCookie(c, SESSION_COOKIE) ?? '');
    deleteCookie(c, SESSION_COOKIE);
    return c.redirect('/login', 303);
  });
}

function signInForms(problem?: string): Markup {
  return html`<div class="columns">
    <form class="card" method="post" action="/login">
      ${problem && html`<p role="alert">${problem}</p>`}
      <label>Username <input name="username" autocomplete="off" required /></label>
      <label>Password <input name="password" type="password" autocomplete="off" required /></label>
      <button>Sign in</button>
    </form>
    <section class="card">
      <h2>Practice accounts</h2>
      <p>Pick one, and its details are sent for you.</p>
      ${Object.values(accounts).map(shortcut)}
    </section>
  </div>`;
}

/** A password appears only as the whole value of a password field, where masking finds it, and never as prose. */
function shortcut({ username, password, name, role }: Account): Markup {
  return html`<form method="post" action="/login">
    <input type="hidden" name="username" value="${username}" />
    <input type="hidden" name="password" value="${password}" />
    <button class="quiet">Continue as ${name} (${role})</button>
  </form>`;
}
