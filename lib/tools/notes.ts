import { pageOf, shortenTo } from '../core/describe/budget.ts';
import type { Handler } from './handler.ts';

const LISTED_TOKENS = 300;

export const saveNote: Handler<'save_note'> = async ({ text, id }, { notes }) =>
  `Saved as note ${await notes.save(text, id)}.`;

export const listNotes: Handler<'list_notes'> = async ({ offset = 0, id }, { notes }) => {
  const all = await notes.list();
  if (id === undefined) {
    return (
      pageOf(
        all,
        offset,
        (note) => `Note ${note.id}, by the ${note.author}: ${shortenTo(note.text, LISTED_TOKENS)}`,
      ).join('\n') || 'No notes.'
    );
  }
  const note = all.find((candidate) => candidate.id === id);
  if (!note) throw new Error(`There is no note ${id}. Leave the id out to list them.`);
  return note.text;
};
