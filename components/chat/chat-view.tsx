import { ChevronDown, ChevronUp, Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { openedSession, openNewSession, sessionId } from '../../lib/client/chat.ts';
import { attempt } from '../../lib/client/toast.ts';
import { sessionTitle } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { lazy } from '../common/lazy.tsx';
import './chat.css';
import { Composer } from './composer.tsx';
import { PlanStrip } from './plan-strip.tsx';
import { Transcript } from './transcript.tsx';

const UsageButton = lazy(async () => (await import('./usage.tsx')).UsageButton);
const SessionList = lazy(async () => (await import('./session-list.tsx')).SessionList);

/** `composing` is false while an approval card has the composer's place. */
export function ChatView({ composing }: { composing: boolean }): VNode {
  const id = sessionId.value;
  const [listing, setListing] = useState(false);
  const closeList = (): void => setListing(false);
  const othersRunning = state.sessions.filter((session) => session.running && session.id !== id).length;
  useEffect(closeList, [state.attachments.length]);
  return (
    <div class="column">
      <div class="toolbar session-bar">
        <button class="plain" title="Sessions" aria-expanded={listing} onClick={() => setListing(!listing)}>
          <span class="unseen-label">Sessions:</span>
          <span class="clip">{sessionTitle(state.sessions, id)}</span>
          {listing ? <ChevronUp /> : <ChevronDown />}
        </button>
        {othersRunning > 0 && <span class="status busy">{othersRunning} more running</span>}
        <span class="grow" />
        {openedSession.value && <UsageButton key={id} />}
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
          {openedSession.value?.elsewhere && (
            <Banner tone="warn" action={<button onClick={() => attempt(worker.claimSession(id))}>Claim</button>}>
              This session runs its tools in another browser. Claim it to run them here.
            </Banner>
          )}
          <Transcript />
          {composing && <PlanStrip />}
          {composing && <Composer />}
        </>
      )}
    </div>
  );
}
