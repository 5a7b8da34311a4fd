import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { chatItems, localItems, sessionId } from '../../lib/client/chat.ts';
import { formatCount } from '../../lib/client/format.ts';
import { interleave } from '../../lib/client/transcript.ts';
import { useKnownModel } from '../../lib/client/use-agent.ts';
import { state } from '../../lib/client/worker.ts';
import type { ChatItem } from '../../lib/core/chat.ts';
import { ModelCard } from '../agent/model-card.tsx';
import { PairingCard } from '../agent/pairing-card.tsx';
import { ChatEntry } from './chat-entry.tsx';
import { Welcome } from './welcome.tsx';

const PAGE_ITEMS = 100;
const NEAR_END_PX = 40;

export function Transcript(): VNode {
  const items = chatItems.value;
  return items === undefined ? <div class="scroll" /> : <LoadedTranscript key={sessionId.value} items={items} />;
}

function LoadedTranscript({ items }: { items: readonly ChatItem[] }): VNode {
  const entries = interleave(
    items,
    localItems.value.filter((local) => local.sessionId === sessionId.value),
  );
  const running = state.sessions.some((session) => session.id === sessionId.value && session.running);
  const setUp = useSetUpCard(items.at(-1));

  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);

  // Early items are left undrawn, but more are folded away only while the tester is reading at the end.
  const [lastFold, setFolded] = useState(0);
  const outgrown = following.current && entries.length - lastFold > 2 * PAGE_ITEMS;
  const folded = outgrown || lastFold > entries.length ? Math.max(0, entries.length - PAGE_ITEMS) : lastFold;
  useLayoutEffect(() => setFolded(folded), [folded]);
  function unfold(): void {
    following.current = false;
    setFolded(Math.max(0, folded - PAGE_ITEMS));
  }

  const follow = (): void => {
    if (following.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(follow);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  // What the tester has just sent always comes into view.
  const own = entries.findLastIndex(({ item, local }) => local || item.kind === 'user');
  useLayoutEffect(() => {
    following.current = true;
    follow();
  }, [own]);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following.current = true;
    else if (scrollTop < lastTop.current) following.current = false;
    lastTop.current = scrollTop;
  }

  return (
    <div
      ref={scroller}
      class="scroll"
      onScroll={({ currentTarget }) => onScroll(currentTarget)}
      // Opening a line to read it must not scroll it away.
      onClick={({ target }) =>
        target instanceof Element && target.closest('details:not([open])') && (following.current = false)
      }
    >
      <div class="transcript">
        {entries.length === 0 && setUp === undefined && <Welcome />}
        {folded > 0 && <button onClick={unfold}>Show more of {formatCount(folded, 'earlier item')}</button>}
        <div class="entries" role="log" aria-label="Conversation" aria-busy={running}>
          {entries.slice(folded).map(({ item, local }) => (
            <ChatEntry key={`${item.kind}:${item.id}`} item={item} local={local} />
          ))}
        </div>
        {running && state.approvals.length === 0 && <p class="status busy">Working…</p>}
        {setUp}
      </div>
    </div>
  );
}

function useSetUpCard(last: ChatItem | undefined): VNode | undefined {
  const { link } = state;
  const model = useKnownModel();
  if (link.status === 'unpaired' || link.status === 'rejected') return <PairingCard />;
  if (model === null) return undefined;
  const needed = model.current === null || (last?.kind === 'error' && last.needsModelSetup);
  return needed ? <ModelCard model={model} /> : undefined;
}
