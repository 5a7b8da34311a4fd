import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openBackend } from '../../server/cluster/backend.ts';
import { deleteIdleSessions } from '../../server/operations/retention.ts';
import { openStorage } from '../../server/store/open.ts';
import { SessionStore } from '../../server/store/sessions.ts';
import { databaseFor, tempDir } from './harness.ts';

const log = pino({ enabled: false });
const ref = (sessionId) => ({ account: 'owner', sessionId });

/** A store in which these sessions have had an event each, in this order. */
async function storeWith(...ids) {
  const dataDir = tempDir();
  const databaseUrl = await databaseFor(dataDir);
  const storage = await openStorage({ dataDir, databaseUrl });
  onTestFinished(() => storage.db.destroy());
  const sessions = new SessionStore(await openBackend(storage, undefined, log));
  for (const id of ids) {
    await sessions.create(ref(id), undefined);
    await sessions.edit(ref(id), (session) => session.rename('A title'));
  }
  return { db: storage.db, sessions };
}

test('a session that wakes after it was found idle is spared', async () => {
  const { db, sessions } = await storeWith('idle', 'woken');
  await db.updateTable('sessions').set({ updated_at: 1 }).where('id', '=', 'idle').execute();
  await sessions.wipe([ref('idle'), ref('woken')], 2);
  const left = await sessions.list('owner');
  expect(left).toMatchObject([{ id: 'woken' }]);
  expect(await sessions.eventsOf(left[0])).toHaveLength(1);
});

test("a deleted session's place in the stream is kept only while an older event is", async () => {
  const { db, sessions } = await storeWith('first', 'around', 'kept', 'around');
  const marked = async () => {
    await deleteIdleSessions(db, sessions, 30, log);
    return (await db.selectFrom('event_marks').select('session_key').execute()).map((row) => row.session_key);
  };
  await sessions.wipe([ref('first'), ref('around')]);
  expect(await marked()).toEqual(['owner/around', 'owner/around']);
  await sessions.wipe([ref('kept')]);
  expect(await marked()).toEqual([]);
});
