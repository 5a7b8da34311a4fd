import { Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatTimeWithZone } from '../../lib/client/format.ts';
import { useDraft } from '../../lib/client/use-draft.ts';
import { useFocusOnShow } from '../../lib/client/use-focus.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import { ACTORS } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { Note } from '../../lib/core/findings/finding.ts';
import { IconButton } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { PagedList } from '../common/pager.tsx';
import { withCitations } from '../traffic/citation.tsx';

export function NotesView(): VNode {
  const [text, setText] = useDraft('note/new');
  return (
    <div class="scroll padded">
      <div class="reading stack">
        <Form label="Add a note" onSubmit={() => worker.saveNote(text).then(() => setText(''))}>
          <Field label="New note">
            <textarea
              class="growing"
              value={text}
              spellcheck
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
          </Field>
          <div class="row">
            <span class="grow hint">The agent reads notes in every session, with known secrets masked.</span>
            <button class="primary">Add note</button>
          </div>
        </Form>
        <PagedList
          unit="notes"
          load={async (range) => pageOf(await worker.listNotes(), range)}
          revision={state.findingsRevision}
          empty={<p class="hint">No notes yet. Keep what you learn here: roles, test accounts, what to leave alone.</p>}
        >
          {(note) => <NoteItem key={note.id} note={note} />}
        </PagedList>
      </div>
    </div>
  );
}

function NoteItem({ note: { id, text, author, updatedAt } }: { note: Note }): VNode {
  const [draft, setDraft] = useDraft(`note/${id}`);
  const [editing, setEditing] = useState(draft !== '');
  const [deleting, setDeleting] = useState(false);

  function edit(to: string): void {
    setDraft(to);
    setEditing(to !== '');
  }

  return (
    <li tabIndex={-1}>
      <div class="row tight">
        <span class="grow clip hint">
          {ACTORS[author]} · {formatTimeWithZone(updatedAt)}
        </span>
        <IconButton icon={Pencil} label={`Edit note ${id}`} disabled={editing} onClick={() => edit(text)} />
        <IconButton icon={Trash2} label={`Delete note ${id}`} onClick={() => setDeleting(true)} />
      </div>
      {editing ? (
        <Form label={`Note ${id}`} onSubmit={() => worker.saveNote(draft, id).then(() => edit(''))}>
          <NoteText text={draft} onInput={setDraft} />
          <div class="row end">
            <button type="button" onClick={() => edit('')}>
              Discard changes
            </button>
            <button class="primary">Save</button>
          </div>
        </Form>
      ) : (
        <p class="lines">{withCitations(text, true)}</p>
      )}
      {deleting && (
        <Confirm
          title="Delete this note?"
          action="Delete note"
          onConfirm={() => worker.deleteNote(id).then(() => edit(''))}
          onClose={() => setDeleting(false)}
        >
          <p class="clip">{text}</p>
          <p>It cannot be undone.</p>
        </Confirm>
      )}
    </li>
  );
}

function NoteText({ text, onInput }: { text: string; onInput: (text: string) => void }): VNode {
  return (
    <textarea
      ref={useFocusOnShow<HTMLTextAreaElement>()}
      class="growing"
      aria-label="Text of the note"
      value={text}
      spellcheck
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
    />
  );
}
