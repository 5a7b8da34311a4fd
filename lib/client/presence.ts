import { effect, signal } from '@preact/signals';
import { PANEL_PORT } from '../core/worker-api.ts';
import { holdPort } from '../platform/view.ts';
import { pageIsHidden } from './use-load.ts';
import { connection } from './worker.ts';

/**
 * Counts as an open panel only while this page can be seen. A workbench in a background tab, or behind another
 * DevTools panel, must not silence the notification that calls the tester to an approval.
 */
export function standAsPanelWhileSeen(): void {
  const onScreen = signal(false);
  new IntersectionObserver((changes) => {
    onScreen.value = changes.at(-1)?.isIntersecting ?? false;
  }).observe(document.body);
  effect(() =>
    connection.generation.value > 0 && onScreen.value && !pageIsHidden.value ? holdPort(PANEL_PORT) : undefined,
  );
}
