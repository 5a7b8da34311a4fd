import { batch, effect, signal } from '@preact/signals';
import { engagementId } from './worker.ts';

export const TABS = ['Chat', 'Traffic', 'Site map', 'Editor', 'Decoder', 'Files', 'Tasks', 'Activity'] as const;

export type PanelTab = (typeof TABS)[number];

export const panelTab = signal<PanelTab>('Chat');

/** The second view, over or beside whatever opened it: one exchange, or its differences from another. */
export const opened = signal<{ id: number; against?: number }>();

/** What is typed in the query bar. The traffic table lists its matches, and Files exports or erases them. */
export const trafficQuery = signal('');

export function showTab(tab: PanelTab): void {
  batch(() => {
    panelTab.value = tab;
    opened.value = undefined;
  });
}

export function openExchange(id: number): void {
  opened.value = { id };
}

/** The earlier one goes on the left. */
export function compareExchanges(ids: readonly number[]): void {
  opened.value = { id: Math.min(...ids), against: Math.max(...ids) };
}

export function closeOpened(): void {
  opened.value = undefined;
}

// Ids start again in each engagement.
effect(() => {
  if (engagementId.value === '') return;
  closeOpened();
  trafficQuery.value = '';
});
