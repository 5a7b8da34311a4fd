import type { WorkerState } from '../core/worker-api.ts';
import { type Badge, clearNotification, showBadge, showNotification } from '../platform/toolbar.ts';

const RECORDING: Badge = { text: 'REC', color: '#b3261e', title: 'Sidescope is recording this tab' };

function commonBadge({ approvals, errands, problems, engagement }: WorkerState): Badge | undefined {
  if (approvals.length > 0)
    return { text: String(approvals.length), color: '#f29900', title: 'Sidescope is waiting for your approval' };
  if (errands.length > 0) return { text: '?', color: '#f29900', title: 'Sidescope needs your help' };
  if (problems[0]) return { text: '!', color: '#f29900', title: `Sidescope: ${problems[0].text}` };
  return engagement.recording ? undefined : { text: 'OFF', color: '#5f6368', title: 'Sidescope is not recording' };
}

/** The toolbar badge and the notification, which call the tester while no panel is open. */
export class Attention {
  #tabs: readonly number[] = [];
  #notified: string | undefined;

  async show(state: WorkerState, panelIsOpen: boolean): Promise<void> {
    const common = commonBadge(state);
    const tabs = new Set([...this.#tabs, ...state.recordedTabs]);
    this.#tabs = state.recordedTabs;
    const own = (tabId: number): Badge | undefined => (this.#tabs.includes(tabId) ? (common ?? RECORDING) : undefined);
    await Promise.all([
      showBadge(common),
      ...Array.from(tabs, (tabId) => showBadge(own(tabId), tabId)),
      this.#notify(panelIsOpen ? undefined : state.approvals.at(-1)),
    ]);
  }

  async #notify(card: WorkerState['approvals'][number] | undefined): Promise<void> {
    if (card?.id === this.#notified) return;
    this.#notified = card?.id;
    // It can show on a locked screen, so it names the action and the host, and no more.
    if (card) await showNotification('Sidescope needs your approval', `${card.tool} ${card.hosts.join(', ')}`.trim());
    else await clearNotification();
  }
}
