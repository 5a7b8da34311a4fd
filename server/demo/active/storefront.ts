import { getCookie } from 'hono/cookie';
import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { getForm, postForm, show } from './markup.ts';
import { REGIONS, rememberRegion } from './region.ts';

const LINKS = {
  '/shop/products?category=camping': 'Camping gear',
  '/shop/nearby': 'In stock near you',
  '/shop/campaigns/spring': 'Spring sale',
  '/shop/deals?page=1': 'Lucky dip',
  '/shop/archive?year=2025': 'Past seasons',
  '/shop/compare': 'Compare products',
  '/shop/price-list?name=prices': 'Price list',
  '/shop/sizes?chest=96': 'Size guide',
  '/shop/reviews': 'Reviews',
  '/shop/photos': 'Photo wall',
  '/shop/guides': 'Trail guides',
  '/shop/banner?to=/shop/guides': 'New this month',
  '/shop/welcome?from=Sam': 'Your invitation',
  '/shop/gift-note?message=Enjoy': 'Gift note',
  '/shop/engraving': 'Engraving',
  '/shop/parcels?number=TH2041': 'Track a parcel',
  '/shop/leaflets?file=tent-care.txt': 'Tent care leaflet',
  '/shop/policies/warranty': 'Warranty',
  '/shop/help?topic=delivery': 'Help',
  '/shop/aisles/footwear': 'Help with footwear',
  '/shop/continue?next=/shop/nearby': 'Continue shopping',
};

/** Leads to every feature that has a flaw for the audit to find. */
export function storefront(app: ShopApp): void {
  app.get('/shop', (c) => {
    if (!getCookie(c, 'region')) rememberRegion(c, 'north');
    const links = Object.entries(LINKS).map(([address, label]) => html`<a href="${address}">${label}</a>`);
    const regionFields = html`<input type="hidden" name="back" value="/shop/nearby" />
      <label
        >Region
        <select name="region">
          ${REGIONS.map((name) => html`<option value="${name}">${name}</option>`)}
        </select></label
      >`;
    const content = html`${getForm('/shop/find', 'Find gear', 'q', 'tent')}
      <section class="card columns">${links}${c.var.visitor && html`<a href="/shop/club">Trail club</a>`}</section>
      <section class="card" id="today"><h2>Today</h2></section>
      <form class="card" id="gift-card">
        <label>Gift card <input name="code" /></label>
        <button>Check balance</button>
        <output></output>
      </form>
      ${postForm(c, '/shop/region', 'Choose region', regionFields)}
      <script type="module" src="/assets/storefront.js"></script>`;
    return show(c, 'Browse the shop', content);
  });
}
