import { batch, effect, signal } from '@preact/signals';
import { engagementId } from './worker.ts';

export const TABS = [
  'Chat',
  'Traffic',
  'Findings',
  'Access',
  'Site map',
  'Editor',
  'Scan',
  'Fuzzer',
  'Page',
  'Callbacks',
  'Scripts',
  'Decoder',
  'Notes',
  'Files',
  'Tasks',
  'Activity',
] as const;

export type PanelTab = (typeof TABS)[number];

export const panelTab = signal<PanelTab>('Chat');

/** False on the settings page, which shows exchanges but has none of the panel's views. */
export const hasTabs = signal(false);

interface Opened {
  id: number;
  against?: number;
  /** Why it was opened, to show above it. */
  caption?: string;
  /** What to call the two sides of a comparison. */
  sides?: readonly [string, string];
}

/** The second view, over or beside whatever opened it: one exchange, or its differences from another. */
export const opened = signal<Opened>();

/** `new` is the finding that the tester is writing and has not saved. */
export type FindingKey = number | 'new';

export const openedFinding = signal<FindingKey>();

/** The first matrix that started at or after `since`. */
export const openedMatrix = signal<{ since: number; taskId?: string }>();

/** The exchange that the Fuzzer's form is about. */
export const fuzzedExchange = signal<number>();
/** The task whose results the Fuzzer shows. */
export const openedFuzzTask = signal<string>();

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

export function openFinding(key: FindingKey): void {
  showTab('Findings');
  openedFinding.value = key;
}

export function closeFinding(): void {
  openedFinding.value = undefined;
}

export function openMatrix(which: NonNullable<typeof openedMatrix.value>): void {
  showTab('Access');
  openedMatrix.value = which;
}

export function closeMatrix(): void {
  openedMatrix.value = undefined;
}

export function openInFuzzer(id: number): void {
  showTab('Fuzzer');
  fuzzedExchange.value = id;
  closeFuzzTask();
}

export function closeFuzzTask(): void {
  openedFuzzTask.value = undefined;
}

// Ids start again in each engagement.
effect(() => {
  if (engagementId.value === '') return;
  closeOpened();
  closeFinding();
  closeMatrix();
  closeFuzzTask();
  fuzzedExchange.value = undefined;
  trafficQuery.value = '';
});
