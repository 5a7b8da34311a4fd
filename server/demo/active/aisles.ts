import type { ShopApp } from '../context.ts';
import { writeRawHeader } from './pretend/raw-header.ts';

/** Flaw (CWE-113): an old address is decoded, and goes into the redirect's header with its line breaks. */
export function aisles(app: ShopApp): void {
  app.get('/shop/aisles/:name', (c) => {
    const name = c.req.param('name');
    writeRawHeader(c, `Location: /shop/help?topic=${c.var.fixed ? encodeURIComponent(name) : name}`);
    return c.body(null, 302);
  });
}
