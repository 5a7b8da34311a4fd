import { Check, RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { retestFinding, writesIn } from '../../lib/client/access.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useToolRun } from '../../lib/client/use-tool.ts';
import { worker } from '../../lib/client/worker.ts';
import type { ExchangeSummary } from '../../lib/core/exchange.ts';
import type { Finding } from '../../lib/core/findings/finding.ts';
import { Confirm } from '../common/dialog.tsx';
import { Abridged } from '../common/text.tsx';
import { ToolOutcome } from '../tasks/tool-outcome.tsx';

export function FindingActions({ finding: { id, status, evidence } }: { finding: Finding }): VNode {
  const retest = useToolRun();
  const [writes, setWrites] = useState<readonly ExchangeSummary[]>([]);
  const isDraft = status === 'draft';
  const start = (): void => retest.start(() => retestFinding(id));

  function mark({ detail }: MouseEvent, to: Finding['status']): void {
    // The second half of a double click would land on the button that undoes the first.
    if (detail < 2 && to !== status) attempt(worker.updateFinding(id, { status: to }));
  }

  async function askOrStart(): Promise<void> {
    const found = await writesIn(evidence);
    if (found.length > 0) setWrites(found);
    else start();
  }

  return (
    <>
      <div class="row tight wrap">
        <button
          class={isDraft ? 'primary' : undefined}
          onClick={(event) => mark(event, isDraft ? 'confirmed' : 'draft')}
        >
          {isDraft && <Check />} {isDraft ? 'Confirm' : 'Back to draft'}
        </button>
        <button aria-disabled={status === 'false positive'} onClick={(event) => mark(event, 'false positive')}>
          False positive
        </button>
        <button
          aria-disabled={retest.busy}
          title="Sends the evidence again, beside a control"
          onClick={({ detail }) => detail < 2 && !retest.busy && attempt(askOrStart())}
        >
          <RotateCw /> Retest
        </button>
      </div>
      <ToolOutcome run={retest} waiting="Retesting…" />
      {writes.length > 0 && (
        <Confirm
          title={`Retest F${id}?`}
          action="Send them again"
          onConfirm={async () => start()}
          onClose={() => setWrites([])}
        >
          <p>Its evidence has requests that may change data on the target:</p>
          <p class="mono">
            <Abridged text={writes.map(({ method, url }) => `${method} ${url}`).join('\n')} />
          </p>
        </Confirm>
      )}
    </>
  );
}
