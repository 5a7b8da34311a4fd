import { ArrowLeft, Copy } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatTime } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad, useSettled } from '../../lib/client/use-load.ts';
import { copyText } from '../../lib/client/windows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { CallbackDetail } from '../../lib/core/callbacks/api.ts';
import { asExchange } from '../../lib/core/callbacks/as-exchange.ts';
import type { Interaction } from '../../lib/core/callbacks/stored.ts';
import { headerLine } from '../../lib/core/exchange.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { IconButton, Select } from '../common/controls.tsx';
import { Empty } from '../common/empty.tsx';
import { Facts } from '../common/text.tsx';
import { Citation } from '../traffic/citation.tsx';
import { MessagePane } from '../viewer/message-pane.tsx';

const SHOWN_CARRIERS = 10;

export function CallbackDetailView({ id, onClose }: { id: string; onClose: () => void }): VNode {
  const revisions = [state.callbacksRevision, useSettled(state.trafficRevision)];
  const { value: callback, error } = useLoad(() => worker.getCallback(id), revisions);
  return (
    <section class="column" aria-label="Callback">
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the addresses" onClick={onClose} />
        <h2 class="grow clip">{callback?.label || 'Callback'}</h2>
        <button onClick={() => attempt(copyText(callback?.url ?? ''), 'Copied the address.')} disabled={!callback}>
          <Copy /> Copy address
        </button>
      </div>
      <ErrorBanner error={error} />
      {callback && <Details {...callback} />}
    </section>
  );
}

function Details({ url, carriers, interactions }: CallbackDetail): VNode {
  const [chosen, setChosen] = useState(0);
  const interaction = interactions[chosen];
  const cited = carriers.slice(0, SHOWN_CARRIERS).map((id) => [<Citation id={id} />, ' ']);
  const unnamed = carriers.length - cited.length;
  const options = interactions.map(
    ({ at, from }, index) => [index, `${index + 1}. ${formatTime(at)}, from ${from}`] as const,
  );
  return (
    <>
      <div class="callback-facts">
        <Facts
          facts={{
            Address: <span class="mono">{url}</span>,
            'Sent in': cited.length > 0 ? [cited, unnamed > 0 && `and ${unnamed} more`] : 'No recorded request',
            Received: interaction && <Select label="Request" value={chosen} options={options} onChange={setChosen} />,
          }}
        />
      </div>
      {interaction ? (
        <Received key={interaction.id} url={url} interaction={interaction} />
      ) : (
        <Empty title="Not called yet">
          <p>Put the address where the target takes a URL. A path or a query may be added to it.</p>
        </Empty>
      )}
    </>
  );
}

function Received({ url, interaction }: { url: string; interaction: Interaction }): VNode {
  const shown = useMemo(() => {
    const { method, target, headers } = interaction;
    const head = [`${method} ${target}`, ...headers.map(headerLine)].join('\n');
    return { head, message: asExchange(url, interaction).request };
  }, [interaction.id]);
  return (
    <div class="panes">
      <MessagePane title="Received request" shown={shown} />
    </div>
  );
}
