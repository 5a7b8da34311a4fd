import { sql, type Kysely } from 'kysely';

interface Tables {
  sessions: { id: string; reply_id: string | null; reply_after: number; state: string };
  turns: { message: string; role: string };
}

/** Gives sub-tasks histories of their own, and each session a state in place of its reply's columns. */
export async function addThreads(db: Kysely<Tables>): Promise<void> {
  const addText = (table: string, name: string, initial?: string): Promise<void> =>
    db.schema
      .alterTable(table)
      .addColumn(name, 'text', (column) => (initial ? column.notNull().defaultTo(initial) : column))
      .execute();

  await addText('calls', 'thread', 'main');
  await addText('turns', 'thread', 'main');
  await addText('turns', 'folded');
  await addText('turns', 'image');
  await addText('turns', 'role', 'assistant');
  for (const role of ['user', 'tool']) {
    await db.updateTable('turns').set({ role }).where('message', 'like', `{"role":"${role}"%`).execute();
  }
  await db.schema
    .createTable('memories')
    .addColumn('session_id', 'text', (column) => column.notNull())
    .addColumn('thread', 'text', (column) => column.notNull())
    .addColumn('memory', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('memories_key', ['session_id', 'thread'])
    .execute();
  await db.schema
    .createIndex('queued_messages')
    .on('messages')
    .columns(['session_id', 'sequence'])
    .where(sql.ref('queued'), 'is not', null)
    .execute();

  await addText('sessions', 'state', '{}');
  for (const row of await db.selectFrom('sessions').selectAll().where('reply_id', 'is not', null).execute()) {
    const replies = { main: { after: row.reply_after, messages: [{ id: row.reply_id, kind: 'text' }] } };
    await db
      .updateTable('sessions')
      .set({ state: JSON.stringify({ replies }) })
      .where('id', '=', row.id)
      .execute();
  }
  for (const column of ['steps', 'reply_id', 'reply_after']) {
    await db.schema.alterTable('sessions').dropColumn(column).execute();
  }
}
