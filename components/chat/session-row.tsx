import { Archive, ArchiveRestore, Check, CircleStop, Download, Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { deleteSession, exportSession, openSession, sessionId } from '../../lib/client/chat.ts';
import { formatTime } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { UNTITLED } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ChatSession } from '../../lib/core/chat.ts';
import { IconButton, StatusWord } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Form } from '../common/form.tsx';

interface RowProps {
  session: ChatSession;
  /** What a search found in it. */
  snippet?: string;
  onOpened: () => void;
}

export function SessionRow({ session, snippet, onOpened }: RowProps): VNode {
  const { id, archived, running, outside } = session;
  const asking = state.approvals.some((card) => card.sessionId === id);
  const title = session.title || UNTITLED;
  const [doing, setDoing] = useState<'rename' | 'delete'>();
  const finish = (): void => setDoing(undefined);
  if (doing === 'rename') {
    return (
      <li onKeyDown={({ key }) => key === 'Escape' && finish()}>
        <Form
          label="Rename session"
          onSubmit={(field) => worker.updateSession(id, { title: field('title').trim() }).then(finish)}
        >
          <div class="row">
            <input
              ref={selectAll}
              class="grow"
              name="title"
              aria-label="Title"
              defaultValue={title}
              maxLength={200}
              pattern=".*\S.*"
              required
            />
            <button class="icon" aria-label="Save title">
              <Check />
            </button>
          </div>
        </Form>
      </li>
    );
  }
  return (
    <li class="row tight">
      <button
        class="session plain grow"
        aria-current={id === sessionId.value}
        onClick={() => {
          openSession(id);
          onOpened();
        }}
      >
        <span class="clip">{title}</span>
        <span class="hint clip">
          {running ? <StatusWord status={asking ? 'asking' : 'running'} /> : formatTime(session.updatedAt).slice(0, 16)}
          {outside && ' · outside agent'}
          {session.elsewhere && ' · in another browser'}
        </span>
        {snippet !== undefined && <span class="snippet hint">{snippet}</span>}
      </button>
      {running && <IconButton icon={CircleStop} label="End this run" onClick={() => attempt(worker.stopSession(id))} />}
      <IconButton icon={Pencil} label="Rename" onClick={() => setDoing('rename')} />
      <IconButton
        icon={archived ? ArchiveRestore : Archive}
        label={archived ? 'Restore' : 'Archive'}
        onClick={() => attempt(worker.updateSession(id, { archived: !archived }))}
      />
      <IconButton icon={Download} label="Export as Markdown" onClick={() => attempt(exportSession(id))} />
      <IconButton icon={Trash2} label="Delete" onClick={() => setDoing('delete')} />
      {doing === 'delete' && (
        <Confirm
          title="Delete this session?"
          action="Delete session"
          onConfirm={() => deleteSession(id)}
          onClose={finish}
        >
          <p>
            “{title}” is deleted from {outside ? 'this browser' : 'the agent server'} for good. Its traffic and activity
            stay.
          </p>
        </Confirm>
      )}
    </li>
  );
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
