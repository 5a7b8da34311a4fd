import { RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { type CurrentTab, reload } from '../../lib/client/windows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { displayRule, ruleForUrl } from '../../lib/core/scope/rule.ts';
import { ErrorBanner } from '../common/banner.tsx';

export function ThisTab({ tab }: { tab: CurrentTab }): VNode {
  const text = ruleForUrl(tab.url);
  return (
    <section class="card this-tab stack" aria-label="This tab">
      {text === undefined ? (
        <p class="hint">This page cannot be recorded. Open the site that you are testing.</p>
      ) : (
        <Site tab={tab} text={text} />
      )}
    </section>
  );
}

function Site({ tab, text }: { tab: CurrentTab; text: string }): VNode {
  const { scope, recording } = state.engagement;
  const { value: verdict, error } = useLoad(() => worker.checkUrl(tab.url), [scope]);
  const [justAdded, setJustAdded] = useState(false);
  const rule = { effect: 'include', text } as const;
  const recorded = state.recordedTabs.includes(tab.id);
  const offersReload = verdict?.inScope === true && recording && (justAdded || !recorded);
  return (
    <>
      <b class="mono">{displayRule(rule)}</b>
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
            Not in scope, so not recorded. {verdict.suggestion === undefined && verdict.reason}
          </p>
          {verdict.suggestion !== undefined && (
            <button class="primary" onClick={() => attempt(worker.addRules([rule]).then(() => setJustAdded(true)))}>
              Add this site to the scope
            </button>
          )}
        </>
      )}
    </>
  );
}
