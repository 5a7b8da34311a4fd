import { FolderOpen, Save } from 'lucide-preact';
import type { VNode } from 'preact';
import { importFiles, saveEngagement } from '../../lib/client/files.ts';
import { formatCount, formatSize } from '../../lib/client/format.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { FilePicker } from '../common/controls.tsx';
import { Form } from '../common/form.tsx';
import { Facts } from '../common/text.tsx';
import { ImportSection } from './import-section.tsx';
import { MatchesSection } from './matches-section.tsx';

export function FilesView(): VNode {
  return (
    <div class="scroll padded">
      <div class="reading stack">
        <ImportSection />
        <MatchesSection />
        <EngagementFile />
        <Storage />
      </div>
    </div>
  );
}

function EngagementFile(): VNode {
  const busy = Boolean(state.transfer);
  return (
    <section class="card">
      <Form label="Save or open an engagement" onSubmit={saveEngagement}>
        <h2>The whole engagement</h2>
        <p class="hint">One file with everything in it, to archive or to move. It opens as an engagement of its own.</p>
        <Banner tone="warn">
          The file holds the target’s real credentials, unmasked. Keep it as you would a password.
        </Banner>
        <div class="row wrap">
          <button disabled={busy}>
            <Save /> Save the engagement
          </button>
          <FilePicker onPick={importFiles}>
            {(pick) => (
              <button type="button" disabled={busy} onClick={pick}>
                <FolderOpen /> Open one
              </button>
            )}
          </FilePicker>
        </div>
      </Form>
    </section>
  );
}

function Storage(): VNode {
  const { value: use, error } = useLoad(() => worker.storageUse(), [state.trafficRevision]);
  return (
    <section class="card stack" aria-label="Storage">
      <h2>Storage</h2>
      <ErrorBanner error={error} />
      <Facts
        facts={{
          'This engagement’s traffic':
            use && `${formatSize(use.trafficBytes)} in ${formatCount(state.exchangeCount, 'exchange')}`,
          'All engagements': use && `${formatSize(use.totalBytes)} on disk, as the browser packs it`,
        }}
      />
    </section>
  );
}
