import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { exportAsList, exportForBurp, type Skipped } from '../../lib/client/scope-files.ts';
import { attempt } from '../../lib/client/toast.ts';
import { state } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';
import { SkippedList } from './scope-import.tsx';

export function ScopeExport(): VNode {
  const [skipped, setSkipped] = useState<Skipped>([]);
  const empty = state.engagement.scope.length === 0;
  return (
    <section class="stack" aria-label="Export">
      <h3>Export</h3>
      <div class="row">
        <button disabled={empty} onClick={() => attempt(exportAsList())}>
          <Download /> As a list
        </button>
        <button disabled={empty} onClick={() => attempt(exportForBurp().then(setSkipped))}>
          <Download /> As Burp JSON
        </button>
      </div>
      {skipped.length > 0 && (
        <Banner tone="warn" onDismiss={() => setSkipped([])}>
          <b>Burp’s format cannot say these exactly.</b>
          <SkippedList skipped={skipped} />
        </Banner>
      )}
    </section>
  );
}
