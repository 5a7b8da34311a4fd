import { ShieldQuestionMark } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { sessionId } from '../../lib/client/chat.ts';
import { formatCount, formatDuration, formatNumber } from '../../lib/client/format.ts';
import { toolTitle } from '../../lib/client/tool-title.ts';
import { sessionTitle } from '../../lib/client/words.ts';
import { state } from '../../lib/client/worker.ts';
import { type ApprovalCard, BY_HAND_SESSION } from '../../lib/core/approval.ts';
import { Banner } from '../common/banner.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Abridged, drawExact, LongText } from '../common/text.tsx';
import { ApprovalAnswers } from './approval-answers.tsx';
import './approval.css';
import { RequestPreviewView } from './request-preview.tsx';

/** What decides an answer (who, which tool, how many requests, to where) sits outside the part that scrolls. */
export function ApprovalCardView({ card }: { card: ApprovalCard }): VNode {
  const { requests, requestCount, hosts } = card;
  const waiting = state.approvals.length - 1;
  return (
    <section
      class="approval"
      role="alertdialog"
      aria-label={`Approve ${toolTitle(card.tool)}?`}
      aria-describedby="approval-summary"
    >
      <header>
        <div class="row">
          <ShieldQuestionMark />
          <h2 class="grow">{toolTitle(card.tool)}?</h2>
          <Expiry at={card.expiresAt} />
        </div>
        <p class="hint clip">
          {waiting > 0 && `${formatNumber(waiting)} more waiting · `}
          {asker(card)}
        </p>
        {requestCount > 0 && (
          <p class="approval-reach">
            <b>{requestCount > 1 ? `Up to ${formatCount(requestCount, 'request')}` : '1 request'}</b> to{' '}
            <b>{hosts.length > 2 ? formatCount(hosts.length, 'host') : hosts.join(' and ')}</b>,{' '}
            {card.expectedMs < 1000 ? 'under a second' : `about ${formatDuration(card.expectedMs)}`}
          </p>
        )}
      </header>
      <div class="approval-action stack" tabIndex={0} role="group" aria-label="The action">
        {card.concerns.map((concern) => (
          <Banner tone="bad">
            <Abridged text={concern} />
          </Banner>
        ))}
        <div id="approval-summary">
          <Abridged text={card.summary} />
        </div>
        {card.script !== undefined && <LongText text={card.script} draw={drawExact} />}
        {hosts.length > 2 && <p class="mono">{hosts.join(', ')}</p>}
        {requests.map((request) => (
          <RequestPreviewView request={request} />
        ))}
        {requests.length > 0 && requestCount > requests.length && (
          <p class="hint">…and up to {formatCount(requestCount - requests.length, 'more request')}.</p>
        )}
        <Disclosure summary="Arguments" startsOpen={requests.length === 0 && card.script === undefined}>
          <LongText text={JSON.stringify(card.args, null, 2)} draw={drawExact} />
        </Disclosure>
      </div>
      <ApprovalAnswers card={card} />
    </section>
  );
}

function asker(card: ApprovalCard): string {
  if (card.actor === 'mcp') return 'Asked by an outside MCP client';
  if (card.actor === 'tester') return 'Asked by your own command';
  if (card.sessionId === BY_HAND_SESSION) return 'Asked by a script that you ran';
  if (card.sessionId === sessionId.value) return 'Asked by the agent in the open session';
  return `Asked by the agent in another session: ${sessionTitle(state.sessions, card.sessionId)}`;
}

function Expiry({ at }: { at: number }): VNode {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((at - now) / 1000));
  return (
    <span class="hint" role="timer">
      Expires in {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, '0')}
    </span>
  );
}
