import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Flaws (CWE-693, CWE-1021, CWE-200): an older server has no policy, lets any site frame it, and names its version. */
export function catalogue(app: ShopApp): void {
  app.get('/catalogue', signedIn, (c) => {
    if (!c.var.fixed) {
      c.header('Content-Security-Policy', undefined);
      c.header('Server', 'Apache/2.4.29');
    }
    return c.html(page('Classic catalogue', c.var.account, html`<p>Tents, stoves and socks, as they always were.</p>`));
  });
}
