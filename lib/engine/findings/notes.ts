import { Denied, parseOrExplain } from '../../core/errors.ts';
import { type Note, note as noteSchema } from '../../core/findings/finding.ts';
import type { Workspace } from '../workspace.ts';

const MOST_NOTES = 5000;

/** What an engagement has learnt, across sessions. */
export class Notes {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  async list(): Promise<Note[]> {
    return (await this.#workspace.db.read.getAll('notes')).toReversed();
  }

  async save(author: Note['author'], text: string, id: number | undefined): Promise<number> {
    const { db, counters, findings, secrets } = this.#workspace;
    const earlier = id === undefined ? undefined : await db.read.get('notes', id);
    if (id !== undefined && !earlier) throw new Error(`There is no note ${id}. Leave the id out to add one.`);
    if (earlier?.author === 'tester' && author === 'agent')
      throw new Denied("That note is the tester's. Add one of your own.");
    if (!earlier && (await db.read.count('notes')) >= MOST_NOTES)
      throw new Error(`An engagement can hold ${MOST_NOTES} notes.`);

    // The agent reads notes, so a password that the tester jots down is learnt as one typed in the chat is.
    if (author === 'tester') secrets.vault.maskTyped(text);
    const { value, write } = counters.raise('note', id);
    const note = parseOrExplain(noteSchema, { id: id ?? value, text, author, updatedAt: Date.now() });
    await Promise.all([secrets.save(), db.write([{ store: 'notes', put: note }, write])]);
    findings.publish();
    return note.id;
  }

  async delete(id: number): Promise<void> {
    await this.#workspace.db.write([{ store: 'notes', delete: id }]);
    this.#workspace.findings.publish();
  }
}
