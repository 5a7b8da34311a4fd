import { RadioTower } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatCount, formatTime } from '../../lib/client/format.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { CallbackRow } from '../../lib/core/callbacks/api.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Empty } from '../common/empty.tsx';
import { Form } from '../common/form.tsx';
import { Split } from '../common/split.tsx';
import { VirtualList } from '../common/virtual-list.tsx';
import { CallbackDetailView } from './callback-detail.tsx';
import './callbacks.css';

const POLL_MS = 2000;

/** Collects for as long as the view can be seen, and gives the cause while that fails. */
function useCollecting(isOn: boolean): string | undefined {
  const [round, setRound] = useState(0);
  const { error } = useLoad(() => worker.collectCallbacks(), [round]);
  useEffect(() => {
    const timer = isOn ? setInterval(() => setRound((last) => last + 1), POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isOn]);
  return error;
}

export function CallbacksView(): VNode {
  const [openId, setOpenId] = useState<string>();
  const isOn = state.callbackListener !== null;
  const error = useCollecting(isOn);
  const close = (): void => setOpenId(undefined);

  async function create(label: string): Promise<void> {
    const [url = ''] = (await runTool('create_callback', { label })).split('\n');
    setOpenId(new URL(url).pathname.slice(1));
  }

  const detail = openId === undefined ? undefined : <CallbackDetailView key={openId} id={openId} onClose={close} />;
  return (
    <Split second={detail} first="slim" onClose={close}>
      <div class="list-bar stack">
        {isOn ? (
          <Form label="New address" resets onSubmit={(field) => create(field('label'))}>
            <div class="row tight">
              <input name="label" class="grow" aria-label="Label" placeholder="What it is for" maxLength={200} />
              <button class="primary">New address</button>
            </div>
          </Form>
        ) : (
          <Banner tone="quiet">
            The listener is off. To turn it on, start the agent server with <code>--callback-port 9081</code>.
          </Banner>
        )}
        {isOn && <ErrorBanner error={error} />}
      </div>
      <VirtualList
        label="Callback addresses"
        load={(range) => worker.listCallbacks(range)}
        revision={state.callbacksRevision}
        rowHeight={46}
        empty={
          <Empty icon={RadioTower} title="See what the target fetches">
            <p>Make an address and put it in a request. If the target’s server calls it, its request appears here.</p>
          </Empty>
        }
        isOpen={({ id }) => id === openId}
        onOpen={({ id }) => setOpenId(id)}
      >
        {(row) => <Row {...row} />}
      </VirtualList>
    </Split>
  );
}

function Row({ id, label, createdAt, received }: CallbackRow): VNode {
  return (
    <>
      <div class="row">
        <span class="grow clip">{label || 'No label'}</span>
        <span class={received > 0 ? 'status warn' : 'status quiet'}>
          {received > 0 ? formatCount(received, 'request') : 'Not called'}
        </span>
      </div>
      <div class="row hint">
        <span class="grow clip">{id}</span>
        <span>{formatTime(createdAt)}</span>
      </div>
    </>
  );
}
