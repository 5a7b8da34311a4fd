import { getCookie, setCookie } from 'hono/cookie';
import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { issuePass, isGenuine, claimedGuest } from './guest-pass.ts';
import { productList, show } from './markup.ts';
import { select } from './pretend/database.ts';

const TABLE = '/shop/compare/table';

/** Flaw (CWE-347): the token in a cookie must name the right algorithm, but its signature is never checked. */
export function comparison(app: ShopApp): void {
  app.get('/shop/compare', async (c) => {
    setCookie(c, 'compare_pass', await issuePass(c), { path: TABLE, httpOnly: true, sameSite: 'Lax' });
    return show(c, 'Compare', html`<p>We picked two to start with. <a href="${TABLE}">See them side by side</a></p>`);
  });

  app.get(TABLE, async (c) => {
    const pass = getCookie(c, 'compare_pass') ?? '';
    const claimed = claimedGuest(pass);
    if (claimed?.algorithm !== 'hs256' || (c.var.fixed && !(await isGenuine(c, pass))))
      return c.redirect('/shop/compare');
    const { rows } = select('SELECT id, name, price FROM products LIMIT 2');
    return show(
      c,
      'Your comparison',
      html`<p>Kept for ${claimed.guest}.</p>
        ${productList(rows)}`,
    );
  });
}
