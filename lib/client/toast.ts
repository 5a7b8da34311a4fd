import { signal } from '@preact/signals';
import { errorMessage } from '../core/errors.ts';

const CONFIRMATION_MS = 4000;

/** The outcome of the last button press that has no form to show it in. A failure stays until it is dismissed. */
export const toast = signal<{ text: string; failed: boolean }>();

export function announce(text: string): void {
  const shown = { text, failed: false };
  toast.value = shown;
  setTimeout(() => {
    if (toast.value === shown) toast.value = undefined;
  }, CONFIRMATION_MS);
}

export function reportFailure(error: unknown): void {
  toast.value = { text: errorMessage(error), failed: true };
}

/** Lets work run on from an event handler, without its failure going unseen. */
export function attempt(work: Promise<unknown>, confirmation?: string): void {
  work.then(() => confirmation !== undefined && announce(confirmation), reportFailure);
}
