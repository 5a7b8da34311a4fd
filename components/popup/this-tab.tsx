import { RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { splitUrl } from '../../lib/client/format.ts';
import { useRuleText } from '../../lib/client/rule-text.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { type CurrentTab, reload } from '../../lib/client/windows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { ErrorBanner } from '../common/banner.tsx';

export function ThisTab({ tab }: { tab: CurrentTab }): VNode {
  return (
    <section class="card this-tab stack" aria-label="This tab">
      {!/^https?:/.test(tab.url) ? (
        <p class="hint">This page cannot be recorded. Open the site that you are testing.</p>
      ) : (
        <Site tab={tab} />
      )}
    </section>
  );
}

function Site({ tab }: { tab: CurrentTab }): VNode {
  const { scope, recording } = state.engagement;
  const { value: verdict, error } = useLoad(() => worker.checkUrl(tab.url), [scope]);
  const [justAdded, setJustAdded] = useState(false);
  const { host } = splitUrl(tab.url);
  const spell = useRuleText([host]);
  const text = verdict?.suggestion;
  const recorded = state.recordedTabs.includes(tab.id);
  const offersReload = verdict?.inScope === true && recording && (justAdded || !recorded);
  return (
    <>
      <b class="mono">{spell(host)}</b>
      <ErrorBanner error={error} />
      {verdict?.inScope === true && (
        <p role="status" class={`status ${recorded ? 'good' : 'warn'}`}>
          {recorded
            ? 'In scope. This tab is being recorded.'
            : `In scope, but ${recording ? 'this tab is not being recorded' : 'recording is off'}.`}
        </p>
      )}
      {offersReload && (
        <button onClick={() => attempt(reload(tab).then(() => setJustAdded(false)))}>
          <RotateCw /> Reload to record this page from the start
        </button>
      )}
      {verdict?.inScope === false && (
        <>
          <p role="status" class="hint">
            Not in scope, so not recorded. {text === undefined && verdict.reason}
          </p>
          {text !== undefined && (
            <button
              class="primary"
              onClick={() => attempt(worker.addRules([{ effect: 'include', text }]).then(() => setJustAdded(true)))}
            >
              Add this site to the scope
            </button>
          )}
        </>
      )}
    </>
  );
}
