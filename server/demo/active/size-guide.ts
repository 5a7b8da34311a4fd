import { html, raw } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { allowInlineScript, show } from './markup.ts';

/** Flaw (CWE-79): angle brackets are encoded and quotes are not, so the value can leave its attribute. */
export function sizeGuide(app: ShopApp): void {
  app.get('/shop/sizes', (c) => {
    const chest = c.req.query('chest') ?? '';
    const value = c.var.fixed ? chest : raw(chest.replaceAll('<', '&lt;').replaceAll('>', '&gt;'));
    const content = html`<form class="card" action="/shop/sizes">
      <label>Chest in cm <input name="chest" value="${value}" /></label>
      <p>We suggest size ${Number.parseInt(chest) > 100 ? 'L' : 'M'}.</p>
      <button>Show</button>
    </form>`;
    allowInlineScript(c);
    return show(c, 'Size guide', content);
  });
}
