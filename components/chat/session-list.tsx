import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openSession } from '../../lib/client/chat.ts';
import { formatCount } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { UNTITLED } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ChatSession } from '../../lib/core/chat.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { SearchBox } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { SessionRow } from './session-row.tsx';

interface ListProps {
  onOpened: () => void;
}

export function SessionList({ onOpened }: ListProps): VNode {
  const [typed, setTyped] = useState('');
  // Only on Enter: the first letters of a secret are not masked, and would reach the server as they were typed.
  const [words, setWords] = useState('');
  return (
    <div class="scroll padded stack">
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          setWords(typed.trim());
        }}
      >
        <SearchBox
          label="Search sessions"
          placeholder="Search all sessions (Enter)"
          value={typed}
          onInput={(value) => {
            setTyped(value);
            if (value === '') setWords('');
          }}
        />
      </form>
      {words === '' ? <AllSessions onOpened={onOpened} /> : <Matches key={words} words={words} onOpened={onOpened} />}
    </div>
  );
}

function Matches({ words, onOpened }: ListProps & { words: string }): VNode {
  const { value, error } = useLoad(() => worker.searchSessions(words), [state.link.status]);
  const snippets = new Map(value?.matches.map(({ id, snippet }) => [id, snippet]));
  const found = state.sessions.filter(({ id }) => snippets.has(id));
  return (
    <>
      <ErrorBanner error={error} />
      {value?.missed !== undefined && (
        <Banner tone="warn">The server’s sessions were not searched. {value.missed}</Banner>
      )}
      <p class="hint" role="status">
        {value && `${formatCount(found.length, 'session')} with all of these words in the title or in one message.`}
      </p>
      <ul class="items" aria-label="Matching sessions">
        {found.map((session) => (
          <SessionRow key={session.id} session={session} snippet={snippets.get(session.id)} onOpened={onOpened} />
        ))}
      </ul>
    </>
  );
}

function AllSessions({ onOpened }: ListProps): VNode {
  const { current = [], archived = [] } = Object.groupBy(state.sessions, (session) =>
    session.archived ? 'archived' : 'current',
  );
  const list = (label: string, sessions: readonly ChatSession[]): VNode => (
    <ul class="items" aria-label={label}>
      {sessions.map((session) => (
        <SessionRow key={session.id} session={session} onOpened={onOpened} />
      ))}
    </ul>
  );
  return (
    <>
      {current.length > 0 ? (
        list('Sessions', current)
      ) : (
        <p class="hint">Send a message, and its session is listed here.</p>
      )}
      {archived.length > 0 && (
        <Disclosure summary={`Archived (${archived.length})`}>{list('Archived sessions', archived)}</Disclosure>
      )}
      {state.link.status !== 'unpaired' && (
        <Disclosure summary="From other browsers">
          <OtherSessions onOpened={onOpened} />
        </Disclosure>
      )}
    </>
  );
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
