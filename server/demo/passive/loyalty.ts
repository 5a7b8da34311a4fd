import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

const LOOSE_POLICY =
  "default-src 'self'; script-src 'unsafe-inline' 'unsafe-eval'; img-src data:; frame-ancestors 'none'";

/** Flaws (CWE-693, CWE-200): the page's policies allow inline scripts and eval, and send its address everywhere. */
export function loyalty(app: ShopApp): void {
  app.get('/loyalty', signedIn, (c) => {
    if (!c.var.fixed) {
      c.header('Content-Security-Policy', LOOSE_POLICY);
      c.header('Referrer-Policy', 'unsafe-url');
    }
    return c.html(page('Loyalty card', c.var.account, html`<p>Every tenth order ships free.</p>`));
  });
}
