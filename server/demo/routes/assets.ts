import { serveStatic } from '@hono/node-server/serve-static';
import { join } from 'node:path';
import type { ShopApp } from '../context.ts';

export function assets(app: ShopApp): void {
  for (const name of ['shop.css', 'orders.js', 'storefront.js']) {
    app.get(`/assets/${name}`, serveStatic({ path: join(import.meta.dirname, '../assets', name) }));
  }
}
