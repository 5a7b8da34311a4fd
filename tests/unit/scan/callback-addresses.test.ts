import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { forgetUncalled } from '../../../lib/engine/callbacks/callbacks.ts';
import { openEngagementDb } from '../../../lib/platform/storage/engagement-db.ts';

test("only an audit's addresses that expired uncalled are forgotten", async () => {
  const db = await openEngagementDb('sweep');
  const daysAgo = (days) => Date.now() - days * 24 * 3600_000;
  const rows = [
    { id: 'expired', bulk: true, createdAt: daysAgo(32), interactions: [] },
    { id: 'called', bulk: true, createdAt: daysAgo(32), interactions: [{ id: '1' }] },
    { id: 'live', bulk: true, createdAt: daysAgo(29), interactions: [] },
    { id: 'own', bulk: false, createdAt: daysAgo(32), interactions: [] },
  ];
  await db.write(rows.map((put) => ({ store: 'callbacks', put })));
  await forgetUncalled(db);
  expect(await db.read.getAllKeys('callbacks')).toEqual(['called', 'live', 'own']);
  await db.close();
});
