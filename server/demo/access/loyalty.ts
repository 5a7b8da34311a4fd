import { randomUUID } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';
import { profileOf } from '../records.ts';

/** Decoy: each user's own points at one URL, among values that change with every request. */
export function loyalty(app: ShopApp): void {
  app.get('/api/loyalty', signedIn, (c) =>
    c.json({
      scheme: 'Trail Club',
      currency: 'EUR',
      points: profileOf(c.var.account).points,
      generatedAt: new Date().toISOString(),
      reference: randomUUID(),
    }),
  );
}
