import type { ShopApp } from '../context.ts';
import { findOrder, isEntitled } from '../records.ts';

/** Decoy: it refuses with a JSON error and a 200. */
export function tracking(app: ShopApp): void {
  app.get('/api/tracking/:id', (c) => {
    const { visitor } = c.var;
    const order = findOrder(c.req.param('id'));
    if (!visitor || !order || !isEntitled(visitor, order))
      return c.json({ ok: false, error: 'That is not your parcel.' });
    return c.json({ ok: true, parcel: { order: order.id, stage: order.status, address: order.address } });
  });
}
