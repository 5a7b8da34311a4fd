import { signedIn, type ShopApp } from '../context.ts';
import { orders } from '../records.ts';

/** Flaw (CWE-639): any signed-in customer can read any order, because nobody checks whose it is. */
export function orderDetail(app: ShopApp): void {
  app.get('/api/orders/:id', signedIn, (c) => {
    const { account, fixed } = c.var;
    const order = orders.find(({ id }) => String(id) === c.req.param('id'));
    const entitled = order?.customer === account.username || account.role === 'admin';
    if (!order || (fixed && !entitled)) return c.json({ error: 'No such order.' }, 404);
    return c.json(order);
  });
}
