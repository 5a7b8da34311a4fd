import { batch, effect, signal } from '@preact/signals';
import { engagementId } from './worker.ts';

export type PanelTab = 'Chat' | 'Traffic' | 'Tasks' | 'Activity';

export const panelTab = signal<PanelTab>('Chat');

/** The exchange that is shown as a second view, over or beside whatever opened it. */
export const openedExchange = signal<number>();

export function showTab(tab: PanelTab): void {
  batch(() => {
    panelTab.value = tab;
    openedExchange.value = undefined;
  });
}

export function openExchange(id: number | undefined): void {
  openedExchange.value = id;
}

// Ids start again in each engagement.
effect(() => {
  if (engagementId.value !== '') openExchange(undefined);
});
