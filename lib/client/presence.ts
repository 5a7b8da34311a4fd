import { effect, signal } from '@preact/signals';
import { PANEL_PORT } from '../core/worker-api.ts';
import { holdPort } from '../platform/view.ts';
import { connection } from './worker.ts';

/**
 * Counts as an open panel only while this page can be seen. A workbench in a background tab, or behind another
 * DevTools panel, must not silence the notification that calls the tester to an approval.
 */
export function standAsPanelWhileSeen(): void {
  const seen = signal(false);
  let onScreen = false;
  const look = (): void => {
    seen.value = onScreen && !document.hidden;
  };
  document.addEventListener('visibilitychange', look);
  new IntersectionObserver((changes) => {
    onScreen = changes.at(-1)?.isIntersecting ?? false;
    look();
  }).observe(document.body);
  effect(() => (connection.generation.value > 0 && seen.value ? holdPort(PANEL_PORT) : undefined));
}
