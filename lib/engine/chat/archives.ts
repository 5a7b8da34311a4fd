import { EventSchemas } from '@ag-ui/core/schemas';
import { z } from 'zod';
import type { SavedSession } from '../../core/chat.ts';
import { DamagedFile } from '../../core/formats/reading.ts';
import { arrivalsDb } from '../../platform/storage/arrivals-db.ts';
import type { ThreadStore } from '../../platform/storage/thread-store.ts';
import { sessionArchive } from '../../protocol/sessions.ts';
import type { Link } from '../link/link.ts';
import { unlessMissing } from './courier.ts';
import type { Sessions } from './sessions.ts';

/** Conversations on their way to or from a saved engagement. One that arrives is kept here until the server has it. */
export class Archives {
  readonly #sessions: Sessions;
  readonly #threads: ThreadStore;
  readonly #link: () => Link;

  constructor(sessions: Sessions, threads: ThreadStore, link: () => Link) {
    this.#sessions = sessions;
    this.#threads = threads;
    this.#link = link;
  }

  /** `undefined` if the server does not know the session. */
  async read(id: string): Promise<SavedSession | undefined> {
    const record = this.#sessions.get(id);
    if (record?.outside) {
      const { title, archived, updatedAt, outside } = record;
      return { version: 1, title, archived, updatedAt, outside, events: await this.#threads.read(id), turns: [] };
    }
    const waiting = await (await arrivalsDb()).get('sessions', id);
    if (waiting) return waiting.archive;
    const reply = await this.#link().require().client.request('GET', `/sessions/${id}/archive`).catch(unlessMissing);
    return sessionArchive.optional().parse(reply);
  }

  async keep(id: string, engagementId: string, archive: SavedSession): Promise<void> {
    const { title, archived, updatedAt, outside } = archive;
    if (outside) {
      const events = z.array(EventSchemas).safeParse(archive.events).data;
      if (!events) throw new DamagedFile('a conversation with an outside agent cannot be read');
      // The record comes first, since it is how the events of a half-opened engagement are found and erased.
      await this.#sessions.put({ id, engagementId, title, archived, updatedAt, outside });
      return this.#threads.append(id, events);
    }
    await (await arrivalsDb()).put('sessions', { id, engagementId, archive });
    await this.#sessions.put({ id, engagementId, title, archived, updatedAt });
  }

  /** Does nothing for a session that is not waiting. */
  async deliver(id: string): Promise<void> {
    const db = await arrivalsDb();
    const waiting = await db.get('sessions', id);
    if (!waiting) return;
    const body = { ...waiting.archive, engagementId: waiting.engagementId };
    await this.#link().require().client.request('PUT', `/sessions/${id}/archive`, { body });
    await db.delete('sessions', id);
  }

  /** Tries every one, and throws the last failure. Those of an engagement that is still being read are left. */
  async deliverAll(): Promise<void> {
    const db = await arrivalsDb();
    const opening = await db.getAllKeys('opening');
    const early = await Promise.all(opening.map((id) => db.getAllKeysFromIndex('sessions', 'engagementId', id)));
    const ready = new Set(await db.getAllKeys('sessions')).difference(new Set(early.flat()));
    const failures: unknown[] = [];
    for (const id of ready) await this.deliver(id).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures.at(-1);
  }

  async discard(ids: readonly string[]): Promise<void> {
    const db = await arrivalsDb();
    for (const id of ids) await db.delete('sessions', id);
  }
}
