import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { chat, isOutside, localItems, openedSession, sessionId } from '../../lib/client/chat.ts';
import { formatCount } from '../../lib/client/format.ts';
import { interleave, nest } from '../../lib/client/transcript.ts';
import { useKnownModel } from '../../lib/client/use-agent.ts';
import { state } from '../../lib/client/worker.ts';
import type { ChatItem } from '../../lib/core/chat.ts';
import { OutsideCard, OutsideOffer } from '../agent/outside-card.tsx';
import { PairingCard } from '../agent/pairing-card.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { lazy } from '../common/lazy.tsx';
import { RunEnd } from './run-end.tsx';
import { Welcome, WithoutAgent } from './welcome.tsx';

const Entries = lazy(async () => (await import('./chat-entry.tsx')).Entries);
const ModelCard = lazy(async () => (await import('../agent/model-card.tsx')).ModelCard);

const PAGE_ITEMS = 100;
const NEAR_END_PX = 40;

export function Transcript(): VNode {
  const loaded = chat.value;
  return loaded === undefined ? <div class="scroll" /> : <LoadedTranscript key={sessionId.value} loaded={loaded} />;
}

function LoadedTranscript({ loaded: { items } }: { loaded: { items: readonly ChatItem[] } }): VNode {
  const running = openedSession.value?.running ?? false;
  const asking = state.approvals.some((card) => card.sessionId === sessionId.value);
  const setUp = useSetUpCard(items.at(-1));

  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);

  // Early items are left undrawn, but more are folded away only while the tester is reading at the end.
  const [lastFold, setFolded] = useState(0);
  const outgrown = following.current && items.length - lastFold > 2 * PAGE_ITEMS;
  const folded =
    outgrown || (lastFold > 0 && lastFold >= items.length) ? Math.max(0, items.length - PAGE_ITEMS) : lastFold;
  const locals = localItems.value.filter((local) => local.sessionId === sessionId.value);
  const entries = nest(interleave(items, locals, folded));
  useLayoutEffect(() => setFolded(folded), [folded]);
  function unfold(): void {
    following.current = false;
    setFolded(Math.max(0, folded - PAGE_ITEMS));
  }

  // With no conversation yet, the page is read from its top.
  const isBlank = useRef(true);
  isBlank.current = entries.length === 0;
  const follow = (): void => {
    if (following.current && !isBlank.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(follow);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  // What the tester has just sent always comes into view.
  const own = useRef('');
  const last = entries.at(-1);
  if (last?.local || last?.item.kind === 'user') own.current = last.item.id;
  useLayoutEffect(() => {
    following.current = true;
    follow();
  }, [own.current]);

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
          {entries.length > 0 && <Entries entries={entries} />}
        </div>
        {running && !asking && <p class="status busy">Working…</p>}
        {!running && <RunEnd entries={entries} />}
        {/* The form would push a command's result out of sight. */}
        {setUp && last?.local ? <Disclosure summary="Set up the agent">{setUp}</Disclosure> : setUp}
        {setUp && entries.length === 0 && <WithoutAgent />}
      </div>
    </div>
  );
}

function useSetUpCard(last: ChatItem | undefined): VNode | undefined {
  const { link } = state;
  const model = useKnownModel();
  if (isOutside.value && state.outsideAgent) return undefined;
  if (isOutside.value) {
    return (
      <>
        <p class="hint">This session is with an outside agent. Set one to go on with it, or start a new session.</p>
        <OutsideCard />
      </>
    );
  }
  // A session stays with the server once it has begun there.
  const withOffer = (card: VNode): VNode => (
    <>
      {card}
      {openedSession.value === undefined && <OutsideOffer />}
    </>
  );
  if (link.status === 'unpaired' || link.status === 'rejected') return withOffer(<PairingCard />);
  if (model === null) return undefined;
  const needed = model.current === null || (last?.kind === 'error' && last.needsModelSetup);
  return needed ? withOffer(<ModelCard model={model} />) : undefined;
}
