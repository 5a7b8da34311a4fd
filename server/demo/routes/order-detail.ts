import { signedIn, type ShopApp } from '../context.ts';
import { findOrder, isEntitled } from '../records.ts';

/** Flaw (CWE-639): any signed-in customer can read any order, because nobody checks whose it is. */
export function orderDetail(app: ShopApp): void {
  app.get('/api/orders/:id', signedIn, (c) => {
    const { account, fixed } = c.var;
    const order = findOrder(c.req.param('id'));
    if (!order || (fixed && !isEntitled(account, order))) return c.json({ error: 'No such order.' }, 404);
    return c.json(order);
  });
}
