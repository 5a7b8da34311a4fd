import { Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { importFiles, type ImportOutcome, importOutcomes } from '../../lib/client/files.ts';
import { includeRule } from '../../lib/client/actions.ts';
import { showTab } from '../../lib/client/navigation.ts';
import { useRuleText } from '../../lib/client/rule-text.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import { engagementId, state } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';
import { FilePicker } from '../common/controls.tsx';
import { PagedList } from '../common/pager.tsx';

export function ImportSection(): VNode {
  const outcomes = importOutcomes.value.filter((outcome) => outcome.engagementId === engagementId.value);
  return (
    <section class="card stack" aria-label="Import">
      <h2>Import</h2>
      <p class="hint">
        HAR, Burp XML, OpenAPI or Postman. You can also drop files here. Nothing is sent to their hosts.
      </p>
      <div class="row">
        <FilePicker multiple onPick={importFiles}>
          {(pick) => (
            <button class="primary" onClick={pick}>
              <Upload /> Choose files
            </button>
          )}
        </FilePicker>
        {outcomes.some((outcome) => 'report' in outcome) && (
          <button onClick={() => showTab(state.exchangeCount > 0 ? 'Traffic' : 'Site map')}>Show the result</button>
        )}
      </div>
      {outcomes.map((outcome) => (
        <Outcome outcome={outcome} />
      ))}
    </section>
  );
}

function Outcome({ outcome }: { outcome: ImportOutcome }): VNode {
  if ('error' in outcome) {
    return (
      <Banner tone="bad">
        <b>{outcome.fileName}:</b> {outcome.error}
      </Banner>
    );
  }
  const { summary, notes, outOfScope } = outcome.report;
  return (
    <>
      <Banner tone={notes.length > 0 ? 'quiet' : 'good'}>
        <b>{outcome.fileName}:</b> {[summary, ...notes].join('\n')}
      </Banner>
      {outOfScope.length > 0 && <OutOfScope rules={outOfScope} />}
    </>
  );
}

/** One at a time: a recording names third parties too, and none should enter the scope unread. */
function OutOfScope({ rules }: { rules: readonly string[] }): VNode {
  const spell = useRuleText(rules);
  const isAdded = (rule: string): boolean =>
    state.engagement.scope.some(({ effect, text }) => effect === 'include' && text === rule);
  return (
    <>
      <p class="hint">
        These hosts were not in scope, so the agent cannot read them and nothing can be sent to them. Add those that you
        are authorised to test.
      </p>
      <PagedList unit="hosts" load={(range) => pageOf(rules, range)} revision={0} empty={<></>}>
        {(rule) => (
          <li key={rule} class="row">
            <span class="grow mono">{spell(rule)}</span>
            <button
              aria-label={`${isAdded(rule) ? 'Added' : 'Add'} ${rule}`}
              aria-disabled={isAdded(rule)}
              onClick={() => isAdded(rule) || includeRule(rule)}
            >
              {isAdded(rule) ? 'Added' : 'Add to the scope'}
            </button>
          </li>
        )}
      </PagedList>
    </>
  );
}
