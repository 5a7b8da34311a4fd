import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { mayWrite } from '../../lib/client/access.ts';
import { requireExchange } from '../../lib/client/citations.ts';
import { formatCount, formatDuration, formatNumber } from '../../lib/client/format.ts';
import {
  BLANK_SETTINGS,
  fuzzArguments,
  type FuzzSettings,
  requestCount,
  SHARED,
  sourceAt,
  sourceKeys,
} from '../../lib/client/fuzz-form.ts';
import { openedFuzzTask } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { runTool, taskIn } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ListSummary } from '../../lib/core/fuzz/api.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Select, Switch } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Form } from '../common/form.tsx';
import { Citation } from '../traffic/citation.tsx';
import { FuzzOptions } from './fuzz-options.tsx';
import { PayloadPicker } from './payload-picker.tsx';
import { PointPicker } from './point-picker.tsx';

const MODES = [
  ['one_at_a_time', 'One at a time'],
  ['in_step', 'In step'],
  ['combinations', 'All combinations'],
] as const;

function forecast(count: number): string {
  const { requestsPerSecond, maxRequests } = state.engagement.rules;
  const pause = count > maxRequests ? ` It pauses after each ${formatNumber(maxRequests)}.` : '';
  return `${formatCount(count, 'request')}, at least ${formatDuration((count / requestsPerSecond) * 1000)}.${pause}`;
}

/** It keeps its payloads when `id` changes, and those of its points that the other request has too. */
export function FuzzForm({ id, lists }: { id: number | undefined; lists: readonly ListSummary[] }): VNode {
  const { value, error } = useLoad(async () => {
    if (id === undefined) return undefined;
    return { summary: await requireExchange(id), points: await worker.listInsertionPoints(id) };
  }, [id, state.engagement.scope]);
  const [typed, setTyped] = useState(BLANK_SETTINGS);
  const change = (changes: Partial<FuzzSettings>): void => setTyped((before) => ({ ...before, ...changes }));
  const settings = { ...typed, points: typed.points.filter((point) => value?.points.some((it) => it.id === point)) };
  const count = useMemo(() => requestCount(settings, lists), [typed, value, lists]);
  if (id === undefined)
    return <p class="hint">Right-click an exchange in Traffic and choose Fuzz, or type its number here.</p>;
  if (error !== undefined || value?.summary.id !== id) return <ErrorBanner error={error} />;

  const start = async (): Promise<void> => {
    openedFuzzTask.value = taskIn(await runTool('fuzz_request', fuzzArguments(id, settings)));
  };

  return (
    <Form label="Fuzz a request" onSubmit={start}>
      <p>
        <Citation id={id} />
      </p>
      <PointPicker points={value.points} chosen={settings.points} onChange={(points) => change({ points })} />
      {settings.points.length > 1 && (
        <div class="row wrap">
          <Select label="Mode" value={settings.mode} options={MODES} onChange={(mode) => change({ mode })} />
          <Switch on={settings.isShared} onChange={(isShared) => change({ isShared })}>
            Same payloads for every point
          </Switch>
        </div>
      )}
      {sourceKeys(settings).map((key) => (
        <PayloadPicker
          key={key}
          label={key === SHARED ? 'Payloads' : `Payloads for ${key}`}
          source={sourceAt(settings, key)}
          lists={lists}
          onChange={(source) => change({ sources: { ...settings.sources, [key]: source } })}
        />
      ))}
      <Disclosure summary="Identity, encoding and extraction">
        <FuzzOptions settings={settings} onChange={change} />
      </Disclosure>
      {mayWrite(value.summary) && (
        <Banner tone="warn">This is a {value.summary.method}. Each request may change data on the target.</Banner>
      )}
      <div class="row">
        <p class="grow hint" role="status">
          {typeof count === 'string' ? count : forecast(count)}
        </p>
        <button class="primary" disabled={typeof count === 'string'}>
          Start
        </button>
      </div>
    </Form>
  );
}
