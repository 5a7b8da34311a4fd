import { effect } from '@preact/signals';
import { showTab } from './navigation.ts';
import { connection, state } from './worker.ts';

/** A right-click on a page reaches the panel only as a new attachment, which should come into view. */
export function followAttachments(): void {
  let count = 0;
  effect(() => {
    if (connection.generation.value === 0) return;
    if (state.attachments.length > count) showTab('Chat');
    count = state.attachments.length;
  });
}
