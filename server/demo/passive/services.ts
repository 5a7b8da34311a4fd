import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

const LINKS = {
  '/search?q=%3Cem%3Ewaterproof%3C%2Fem%3E+tent': 'Search for waterproof tents',
  '/delivery': 'Delivery notes',
  '/support': 'Support chat',
  '/loyalty': 'Loyalty card',
  '/api/loyalty/token': 'Token for the mobile app',
  '/api/profile': 'Your profile',
  '/calendar': 'Delivery calendar',
  '/stores': 'Store finder',
  '/manuals/': 'Product manuals',
  '/returns?since=last-spring': 'Returns since last spring',
  '/catalogue': 'Classic catalogue',
};

/** Leads to every page that has a flaw for the passive checks to find. */
export function services(app: ShopApp): void {
  app.get('/services', signedIn, (c) => {
    const links = Object.entries(LINKS).map(([address, label]) => html`<a href="${address}">${label}</a>`);
    return c.html(page('Services', c.var.account, html`<section class="card">${links}</section>`));
  });
}
