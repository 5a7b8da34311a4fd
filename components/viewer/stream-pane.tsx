import { ArrowDown, ArrowUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatSize, formatTime } from '../../lib/client/format.ts';
import type { ShownMessage } from '../../lib/client/message-text.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { bodyText } from '../../lib/core/body-text.ts';
import type { StreamMessage } from '../../lib/core/exchange.ts';
import { VirtualList } from '../common/virtual-list.tsx';
import { MessagePane } from './message-pane.tsx';

const PREVIEW_BYTES = 300;

export function StreamPane({ id }: { id: number }): VNode {
  const [chosen, setChosen] = useState<{ index: number; shown: ShownMessage }>();
  return (
    <>
      <section class="pane column" aria-label="Stream">
        <VirtualList
          label="Messages"
          load={(range) => worker.streamMessages(id, range)}
          revision={state.trafficRevision}
          rowHeight={26}
          empty={<p class="hint padded">No messages were recorded on this stream.</p>}
          onOpen={({ body }, index) => setChosen({ index, shown: { head: '', message: { headers: [], body } } })}
        >
          {(message) => <MessageRow message={message} />}
        </VirtualList>
      </section>
      {chosen && <MessagePane key={chosen.index} title="Message" shown={chosen.shown} />}
    </>
  );
}

function MessageRow({ message: { at, direction, kind, body } }: { message: StreamMessage }): VNode {
  const start = body.bytes.subarray(0, PREVIEW_BYTES);
  const text = kind === 'binary' ? undefined : bodyText({ headers: [], body: { bytes: start } });
  const Arrow = direction === 'sent' ? ArrowUp : ArrowDown;
  return (
    <div class={`row stream-row ${direction}`}>
      <Arrow role="img" aria-hidden={false} aria-label={direction} />
      {kind !== 'text' && <span class="tag clip">{kind}</span>}
      <span class="grow clip mono">{text ?? start.toHex()}</span>
      {body.incomplete !== undefined && <span class="status warn">incomplete</span>}
      <span class="hint">{formatSize(body.bytes.length)}</span>
      <span class="hint">{formatTime(at).slice(11)}</span>
    </div>
  );
}
