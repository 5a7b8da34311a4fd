import type { ShopApp } from '../context.ts';
import { findOrder, isEntitled } from '../records.ts';

/** Flaw (CWE-306): a receipt is given to anyone who asks, signed in or not. */
export function receipt(app: ShopApp): void {
  app.get('/receipts/:id', (c) => {
    const { visitor, fixed } = c.var;
    if (fixed && !visitor) return c.redirect('/login');
    const order = findOrder(c.req.param('id'));
    if (!order || (fixed && visitor && !isEntitled(visitor, order))) return c.text('No such receipt.', 404);
    const total = order.items.reduce((sum, { quantity, price }) => sum + quantity * price, 0);
    return c.text(`Receipt for order ${order.id}\nShips to: ${order.address}\nPaid: EUR ${total.toFixed(2)}\n`);
  });
}
