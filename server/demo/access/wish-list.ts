import { signedIn, type ShopApp } from '../context.ts';

/** Decoy: every customer's list is empty, so their answers are the same to the byte. */
export function wishList(app: ShopApp): void {
  app.get('/api/wish-list', signedIn, (c) => c.json({ items: [], count: 0 }));
}
