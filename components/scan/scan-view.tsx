import type { VNode } from 'preact';
import { showTab } from '../../lib/client/navigation.ts';
import { state } from '../../lib/client/worker.ts';
import { SCAN_TOOLS } from '../../lib/core/crawl/api.ts';
import { Task } from '../tasks/task-list.tsx';
import { ScanForm } from './scan-form.tsx';
import './scan.css';

export function ScanView(): VNode {
  const scans = state.tasks.filter(({ tool }) => SCAN_TOOLS.some((name) => name === tool));
  return (
    <div class="scroll padded">
      <div class="reading sections">
        <section class="stack" aria-label="New scan">
          <h2>New scan</h2>
          <ScanForm />
        </section>
        <section class="stack" aria-label="Scans">
          <div class="row wrap">
            <h2 class="grow">Scans</h2>
            {scans.length > 0 && (
              <>
                <button onClick={() => showTab('Site map')}>Site map</button>
                <button onClick={() => showTab('Findings')}>Findings</button>
              </>
            )}
          </div>
          {scans.length === 0 && <p class="hint">Start a scan above, or ask the agent to. Its progress shows here.</p>}
          {scans.map((task) => (
            <Task key={task.id} task={task} />
          ))}
        </section>
      </div>
    </div>
  );
}
