import { ArrowLeft, MessageSquarePlus } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { sendToSidescope } from '../../lib/client/actions.ts';
import { formatDuration, formatTimeWithZone } from '../../lib/client/format.ts';
import { openedExchange, openExchange } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { worker } from '../../lib/client/worker.ts';
import type { Exchange } from '../../lib/core/exchange.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { IconButton, Switch } from '../common/controls.tsx';
import { Abridged, Facts } from '../common/text.tsx';
import { AttachmentPreview } from './attachment-preview.tsx';
import { Citation } from './citation.tsx';
import { HttpStatus, MessageView } from './message-view.tsx';
import './traffic.css';

/** Shows the opened exchange in place of its children where it is narrow, and beside them where it is wide. */
export function WithExchange({ children }: { children: ComponentChildren }): VNode {
  const id = openedExchange.value;
  return (
    <div class="split-frame">
      <div class="split">
        <div class="split-first column">{children}</div>
        {id !== undefined && <ExchangeView key={id} id={id} />}
      </div>
    </div>
  );
}

function ExchangeView({ id }: { id: number }): VNode {
  const { value: exchange, error } = useLoad(() => worker.getExchange(id), []);
  const [masked, setMasked] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement).current;
  useLayoutEffect(() => body.current?.focus(), []);

  function close(): void {
    openExchange(undefined);
    // The opener cannot take the focus until it is visible again.
    requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus());
  }

  return (
    <section
      class="exchange column"
      aria-label={`Exchange #${id}`}
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back" onClick={close} />
        <h2 class="grow">#{id}</h2>
        <button onClick={() => sendToSidescope(id)}>
          <MessageSquarePlus /> Send to Sidescope
        </button>
      </div>
      <div ref={body} class="scroll padded stack" tabIndex={-1}>
        <ErrorBanner error={error} />
        {exchange && (
          <>
            <Overview exchange={exchange} />
            <Switch on={masked} onChange={setMasked}>
              Show as the model would see it
            </Switch>
            {masked ? <AttachmentPreview attachment={{ kind: 'exchange', id }} /> : <Messages exchange={exchange} />}
          </>
        )}
      </div>
    </section>
  );
}

function Overview({ exchange }: { exchange: Exchange }): VNode {
  const { request, response, parentId, error, remarks = [] } = exchange;
  return (
    <>
      <div class="mono">
        <b>{request.method}</b> <Abridged text={request.url} />
      </div>
      <Facts
        facts={{
          Status: (
            <>
              <HttpStatus status={response?.status ?? 0} /> {response?.statusText}{' '}
              <span class="hint">
                {response?.protocol} in {formatDuration(exchange.durationMs)}
              </span>
            </>
          ),
          Time: formatTimeWithZone(exchange.startedAt),
          Source: `${exchange.source} (${exchange.resourceType})`,
          Identity: exchange.identity,
          Follows: parentId !== undefined && <Citation id={parentId} />,
          Comment: exchange.annotation?.comment,
        }}
      />
      {error !== undefined && <Banner tone="bad">The request failed: {error}</Banner>}
      {remarks.map((remark) => (
        <Banner tone="quiet">{remark}</Banner>
      ))}
    </>
  );
}

function Messages({ exchange: { request, response } }: { exchange: Exchange }): VNode {
  return (
    <>
      <MessageView title="Request" message={request} />
      {response && <MessageView title="Response" message={response} />}
    </>
  );
}
