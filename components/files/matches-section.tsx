import { Download, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { exportHar, prune } from '../../lib/client/files.ts';
import { formatCount } from '../../lib/client/format.ts';
import { trafficQuery } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { useCheckedQuery } from '../../lib/client/use-query.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Switch } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { QueryBar } from '../traffic/query-bar.tsx';

export function MatchesSection(): VNode {
  const { query, fault, current } = useCheckedQuery(trafficQuery.value);
  const { value: counted, error } = useLoad(
    async () => ({ query, ...(await worker.listTraffic({ query }, { offset: 0, limit: 0 })) }),
    [query, state.trafficRevision],
  );
  // The buttons act only on a query that is both typed and counted.
  const total = current && counted?.query === query ? counted.total : undefined;
  const disabled = !total || Boolean(state.transfer);
  const matches = formatCount(total ?? 0, 'exchange');
  const [masked, setMasked] = useState(true);
  const [erasing, setErasing] = useState(false);
  return (
    <section class="card stack" aria-label="Export or erase">
      <h2>Export or erase</h2>
      <QueryBar
        label="Exchanges to export or erase"
        value={trafficQuery.value}
        fault={fault}
        onInput={(text) => (trafficQuery.value = text)}
      />
      <ErrorBanner error={error} />
      {fault === undefined && (
        <p class="hint" role="status">
          {total === undefined
            ? 'Counting…'
            : query === ''
              ? `With no query, all traffic: ${matches}`
              : `Matches ${matches}`}
        </p>
      )}
      <Switch on={masked} onChange={setMasked}>
        Mask secrets in the export
      </Switch>
      {!masked && <Banner tone="warn">The file will hold real cookies, tokens and passwords.</Banner>}
      <div class="row wrap">
        <button disabled={disabled} onClick={() => attempt(exportHar(query, masked))}>
          <Download /> Export as HAR
        </button>
        <button disabled={disabled} onClick={() => setErasing(true)}>
          <Trash2 /> Erase…
        </button>
      </div>
      {erasing && (
        <Confirm
          title={`Erase ${matches}?`}
          action={`Erase ${matches}`}
          onConfirm={() => prune(query, total ?? 0)}
          onClose={() => setErasing(false)}
        >
          <p>
            This erases{' '}
            {query === '' ? (
              <b>all the traffic</b>
            ) : (
              <>
                every match of <code>{query}</code>
              </>
            )}{' '}
            in this engagement, with its annotations and messages. It cannot be undone.
          </p>
          <p>Exchanges that are evidence of a finding are kept, so fewer may be erased.</p>
        </Confirm>
      )}
    </section>
  );
}
