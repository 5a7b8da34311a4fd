import { html, raw } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { allowInlineScript, jsonField, show } from './markup.ts';

const MAX_LENGTH = 1000;

/** Flaw (CWE-79): a trail name is saved through the API, and the club's page writes it into an attribute unencoded. */
export function club(app: ShopApp): void {
  const trailNames = new Map<string, string>();

  app.get('/shop/club', signedIn, (c) => {
    const name = trailNames.get(c.var.account.username) ?? 'Rambler';
    const content = html`<p title="${c.var.fixed ? name : raw(name)}">Welcome to the club.</p>
      <form class="card" id="trail-name">
        <label>Trail name <input name="nickname" value="${name}" /></label>
        <button>Save</button>
        <output></output>
      </form>
      <form class="card" id="stock-alert">
        <label
          >Address to call when stock arrives <input name="webhook" type="url" value="https://hooks.example.test/stock"
        /></label>
        <button>Test it</button>
        <output></output>
      </form>
      <p id="rewards"></p>
      <p><a href="/shop/labels">Print a luggage label</a></p>
      <script type="module" src="/assets/storefront.js"></script>`;
    allowInlineScript(c);
    return show(c, 'Trail club', content);
  });

  app.put('/api/shop/trail-name', signedIn, async (c) => {
    const name = await jsonField(c, 'nickname');
    if (typeof name !== 'string' || name.length > MAX_LENGTH) return c.json({ error: 'Give a short name.' }, 400);
    trailNames.set(c.var.account.username, name);
    return c.json({ message: 'Saved.' });
  });
}
