import { onDebugEvent, onDetached } from '../platform/debugger.ts';
import { stayAlive } from '../platform/lifetime.ts';
import { onViewConnected } from '../platform/ports.ts';
import { onSendGesture } from '../platform/send-gesture.ts';
import { onTabNavigated } from '../platform/tabs.ts';
import { openPanelOnNotificationClick } from '../platform/toolbar.ts';
import { watchNavigations } from '../platform/wire/tab-requests.ts';
import { LAUNCH_FUNCTION } from '../protocol/launch.ts';
import { attachmentsFor } from './chat/attachments.ts';
import { Engine } from './engine.ts';
import { discardHalfOpened } from './files/open-engagement.ts';
import { launch } from './launch.ts';
import { serveView } from './views.ts';

/** Every listener is registered in this first turn, or the event that woke the worker would be lost. */
export function startWorker(): void {
  const starting = Engine.start();
  /** Events wait for the engine, and keep their order. `what` finishes the sentence "Sidescope could not …". */
  const handle =
    <Args extends unknown[]>(what: string, handler: (engine: Engine, ...args: Args) => void | Promise<void>) =>
    (...args: Args): void => {
      void starting.then((engine) => engine.problems.watch(what, Promise.try(handler, engine, ...args)));
    };

  handle('erase a half-opened engagement', discardHalfOpened)();
  stayAlive();
  openPanelOnNotificationClick();
  onViewConnected((port) => serveView(starting, port));
  onDebugEvent(handle('record a request', ({ capture }, session, event) => capture.onEvent(session, event)));
  onDetached(handle('record a tab', ({ capture }, tabId, byTester) => capture.onDetached(tabId, byTester)));
  onTabNavigated(
    handle('record a tab', async (engine, tabId) => {
      await engine.capture.sync(tabId);
      // A navigation clears the tab's badge.
      if (engine.state.current.recordedTabs.includes(tabId)) engine.callAttention();
    }),
  );
  watchNavigations({
    started: handle('record a tab', ({ capture }, request) => capture.onNavigationStarted(request)),
    ended: handle('record a tab', ({ capture }, request) => capture.onNavigationEnded(request)),
  });
  onSendGesture(
    handle('attach that', async ({ tray, engagements, problems }, pointed) => {
      await tray.add(await attachmentsFor(pointed, engagements.workspace));
      problems.clear('attach that');
    }),
  );
  Object.assign(globalThis, { [LAUNCH_FUNCTION]: async (options: unknown) => launch(await starting, options) });
}
