import { Square } from 'lucide-preact';
import type { VNode } from 'preact';
import { attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';

export function StopButton(): VNode {
  const busy =
    state.approvals.length > 0 ||
    state.sessions.some(({ running }) => running) ||
    state.tasks.some((task) => task.state === 'running');
  return (
    <button
      class={busy ? 'stop danger' : 'stop'}
      title="End all sending and runs, and pause every task"
      onClick={() => attempt(worker.stop(), 'Stopped. Nothing is being sent.')}
    >
      <Square /> Stop
    </button>
  );
}
