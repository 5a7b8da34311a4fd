import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Made up, so that the shop gives away nothing of the machine that it runs on. */
const FAILURE = `error: syntax error at or near "spring"
    at Parser.parseErrorMessage (/srv/shop/node_modules/pg-protocol/dist/parser.js:283:98)
    at listReturns (/srv/shop/returns.js:41:17)`;

/** Flaw (CWE-209): a date that cannot be read shows the database's error and a stack trace. */
export function returns(app: ShopApp): void {
  app.get('/returns', signedIn, (c) => {
    const { account, fixed } = c.var;
    if (/^(?:\d{4}-\d\d-\d\d)?$/.test(c.req.query('since') ?? '')) {
      return c.html(page('Returns', account, html`<p>You have returned nothing.</p>`));
    }
    if (!fixed) return c.text(FAILURE, 500);
    return c.html(page('Returns', account, html`<p role="alert">Write the date as 2026-03-21.</p>`), 400);
  });
}
