import { effect, signal } from '@preact/signals';
import { showTab } from './navigation.ts';
import { engagementId } from './worker.ts';

/** The exchange that the Fuzzer's form is about. */
export const fuzzedExchange = signal<number>();

/** The task whose results the Fuzzer shows. */
export const openedFuzzTask = signal<string>();

export function openInFuzzer(id: number): void {
  showTab('Fuzzer');
  fuzzedExchange.value = id;
  openedFuzzTask.value = undefined;
}

// Ids start again in each engagement.
effect(() => {
  if (engagementId.value === '') return;
  fuzzedExchange.value = undefined;
  openedFuzzTask.value = undefined;
});
