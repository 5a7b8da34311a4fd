import { Archive, ArchiveRestore, Check, Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { deleteSession, openSession, sessionId } from '../../lib/client/chat.ts';
import { formatTime } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { UNTITLED } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ChatSession } from '../../lib/core/chat.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Form } from '../common/form.tsx';

interface ListProps {
  onOpened: () => void;
}

export function SessionList({ onOpened }: ListProps): VNode {
  const { current = [], archived = [] } = Object.groupBy(
    state.sessions.toSorted((a, b) => b.updatedAt - a.updatedAt),
    (session) => (session.archived ? 'archived' : 'current'),
  );
  const list = (label: string, sessions: readonly ChatSession[]): VNode => (
    <ul class="items" aria-label={label}>
      {sessions.map((session) => (
        <SessionRow key={session.id} session={session} onOpened={onOpened} />
      ))}
    </ul>
  );
  return (
    <div class="scroll padded stack">
      {current.length > 0 ? (
        list('Sessions', current)
      ) : (
        <p class="hint">Send a message, and its session is listed here.</p>
      )}
      {archived.length > 0 && (
        <Disclosure summary={`Archived (${archived.length})`}>{list('Archived sessions', archived)}</Disclosure>
      )}
      <Disclosure summary="From other browsers">
        <OtherSessions onOpened={onOpened} />
      </Disclosure>
    </div>
  );
}

function SessionRow({ session, onOpened }: ListProps & { session: ChatSession }): VNode {
  const { id, archived } = session;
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
          {formatTime(session.updatedAt).slice(0, 16)}
          {session.running && ' · running'}
          {session.elsewhere && ' · in another browser'}
        </span>
      </button>
      <IconButton icon={Pencil} label="Rename" onClick={() => setDoing('rename')} />
      <IconButton
        icon={archived ? ArchiveRestore : Archive}
        label={archived ? 'Restore' : 'Archive'}
        onClick={() => attempt(worker.updateSession(id, { archived: !archived }))}
      />
      <IconButton icon={Trash2} label="Delete" onClick={() => setDoing('delete')} />
      {doing === 'delete' && (
        <Confirm
          title="Delete this session?"
          action="Delete session"
          onConfirm={() => deleteSession(id)}
          onClose={finish}
        >
          <p>“{title}” is deleted from the agent server for good. Its traffic and activity stay.</p>
        </Confirm>
      )}
    </li>
  );
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

function OtherSessions({ onOpened }: ListProps): VNode {
  const { value: sessions, error } = useLoad(() => worker.otherSessions(), [state.link.status]);
  async function claim(id: string): Promise<void> {
    await worker.claimSession(id);
    openSession(id);
    onOpened();
  }
  return (
    <>
      <ErrorBanner error={error} />
      {sessions && (
        <p class="hint">
          {sessions.length === 0
            ? 'The agent server holds no other sessions.'
            : `Claiming a session moves it into “${state.engagement.name}”, and runs its tools in this browser.`}
        </p>
      )}
      <ul class="items">
        {sessions?.map(({ id, title }) => (
          <li key={id} class="row">
            <span class="grow clip">{title || UNTITLED}</span>
            <button onClick={() => attempt(claim(id))}>Claim</button>
          </li>
        ))}
      </ul>
    </>
  );
}
