import { ChevronDown, ChevronUp, Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { openNewSession, sessionId } from '../../lib/client/chat.ts';
import { attempt } from '../../lib/client/toast.ts';
import { sessionTitle } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import './chat.css';
import { Composer } from './composer.tsx';
import { SessionList } from './session-list.tsx';
import { Transcript } from './transcript.tsx';

/** `composing` is false while an approval card has the composer's place. */
export function ChatView({ composing }: { composing: boolean }): VNode {
  const id = sessionId.value;
  const [listing, setListing] = useState(false);
  const closeList = (): void => setListing(false);
  useEffect(closeList, [state.attachments.length]);
  return (
    <div class="column">
      <div class="toolbar session-bar">
        <button class="plain" title="Sessions" aria-expanded={listing} onClick={() => setListing(!listing)}>
          <span class="unseen-label">Sessions:</span>
          <span class="clip">{sessionTitle(state.sessions, id)}</span>
          {listing ? <ChevronUp /> : <ChevronDown />}
        </button>
        <span class="grow" />
        <IconButton
          icon={Plus}
          label="Start a session"
          onClick={() => {
            openNewSession();
            closeList();
          }}
        />
      </div>
      {listing ? (
        <SessionList onOpened={closeList} />
      ) : (
        <>
          {state.sessions.some((session) => session.id === id && session.elsewhere) && (
            <Banner tone="warn" action={<button onClick={() => attempt(worker.claimSession(id))}>Claim</button>}>
              This session runs its tools in another browser. Claim it to run them here.
            </Banner>
          )}
          <Transcript />
          {composing && <Composer />}
        </>
      )}
    </div>
  );
}
