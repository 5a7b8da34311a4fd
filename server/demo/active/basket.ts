import type { ShopApp } from '../context.ts';

/** Flaw (CWE-942): every origin may read the basket with the visitor's cookies. */
export function basket(app: ShopApp): void {
  app.get('/api/shop/basket', (c) => {
    const origin = c.req.header('Origin');
    if (origin && !c.var.fixed) {
      c.header('Access-Control-Allow-Origin', origin);
      c.header('Access-Control-Allow-Credentials', 'true');
    }
    c.header('Vary', 'Origin');
    return c.json({ message: `The basket of ${c.var.visitor?.name ?? 'our guest'} is empty.` });
  });
}
