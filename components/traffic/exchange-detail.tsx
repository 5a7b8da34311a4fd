import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatDuration, formatSize, formatTimeWithZone } from '../../lib/client/format.ts';
import { shownRequest, shownResponse } from '../../lib/client/message-text.ts';
import { compareExchanges } from '../../lib/client/navigation.ts';
import { useExchange } from '../../lib/client/use-exchange.ts';
import { type Exchange, mediaType } from '../../lib/core/exchange.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { MessagePane } from '../viewer/message-pane.tsx';
import { StreamPane } from '../viewer/stream-pane.tsx';
import { Citation } from './citation.tsx';
import { Notes } from './columns.tsx';
import { HttpStatus } from './http-parts.tsx';

export function ExchangeDetail({ id, requestTitle = 'Request' }: { id: number; requestTitle?: string }): VNode {
  const { exchange, annotation, error } = useExchange(id);
  return (
    <div class="exchange-detail column">
      <ErrorBanner error={error} />
      {exchange && <Overview exchange={{ ...exchange, annotation }} />}
      {exchange && <Messages exchange={exchange} requestTitle={requestTitle} />}
    </div>
  );
}

function Overview({ exchange }: { exchange: Exchange }): VNode {
  const { id, response, parentId, error, source, identity, annotation, remarks = [] } = exchange;
  const facts = [
    response && formatSize(response.body.bytes.length),
    formatDuration(exchange.durationMs),
    `${source}${identity === undefined ? '' : ` as ${identity}`} (${exchange.resourceType})`,
    formatTimeWithZone(exchange.startedAt),
  ];
  return (
    <div class="overview stack" role="group" aria-label="Overview" tabIndex={0}>
      <div class="hint row wrap figures">
        <b>
          <HttpStatus status={response?.status ?? 0} />
        </b>
        {facts.map((fact) => fact && <div>{fact}</div>)}
      </div>
      {parentId !== undefined && (
        <p class="hint">
          Follows <Citation id={parentId} />{' '}
          <button class="link" onClick={() => compareExchanges([parentId, id])}>
            Compare
          </button>
        </p>
      )}
      {annotation && (
        <p class="lines">
          <Notes {...annotation} />
        </p>
      )}
      {error !== undefined && <Banner tone="bad">The request failed: {error}</Banner>}
      {remarks.length > 0 && <Banner tone="quiet">{remarks.join('\n')}</Banner>}
    </div>
  );
}

function Messages({ exchange, requestTitle }: { exchange: Exchange; requestTitle: string }): VNode {
  const [request, response] = useMemo(() => [shownRequest(exchange), shownResponse(exchange)] as const, [exchange]);
  const isStream =
    exchange.request.url.startsWith('ws') ||
    ['websocket', 'eventsource'].includes(exchange.resourceType) ||
    mediaType(exchange.response?.headers ?? []) === 'text/event-stream';
  // An event stream that was sent or imported has a body, and no messages.
  const folded = isStream && !response?.message.body.bytes.length;
  return (
    <div class={isStream ? 'panes' : 'panes paired'}>
      <MessagePane title={requestTitle} shown={request} startsFolded={folded} />
      {response && <MessagePane title="Response" shown={response} startsFolded={folded} />}
      {isStream && <StreamPane id={exchange.id} />}
    </div>
  );
}
