import { html, raw } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

/** Flaw (CWE-79): the search term is written into the page unencoded. The shop's policy still blocks scripts. */
export function search(app: ShopApp): void {
  app.get('/search', signedIn, (c) => {
    const term = c.req.query('q') ?? '';
    const content = html`<form class="card" action="/search">
        <label>Product <input name="q" value="${term}" /></label>
        <button>Search</button>
      </form>
      <p>Nothing matches ${c.var.fixed ? term : raw(term)}.</p>`;
    return c.html(page('Search', c.var.account, content));
  });
}
