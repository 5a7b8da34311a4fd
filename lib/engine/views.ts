import { errorMessage } from '../core/errors.ts';
import { PANEL_PORT, type ViewRequest, type WorkerApi } from '../core/worker-api.ts';
import type { ViewPort } from '../platform/ports.ts';
import type { Engine } from './engine.ts';
import { createViewApi } from './view-api.ts';

function welcome(engine: Engine, { name, closed, post }: ViewPort): WorkerApi {
  const countPanel = (change: number): void => {
    engine.approvals.openPanels += change;
    engine.callAttention();
  };
  if (!closed.aborted) {
    engine.state.subscribe((changes) => post({ type: 'state', changes }), closed);
    if (name === PANEL_PORT) {
      countPanel(1);
      closed.addEventListener('abort', () => countPanel(-1));
    }
  }
  return createViewApi(engine, closed, (update) => post({ type: 'chat', update }));
}

/** Serves one view. If the engine could not start, the view is told why, in answer to whatever it asks. */
export function serveView(starting: Promise<Engine>, port: ViewPort): (request: ViewRequest) => void {
  const api = starting.then((engine) => welcome(engine, port));
  api.catch((error: unknown) => {
    port.post({
      type: 'state',
      changes: { problems: [{ id: 'start', text: `Sidescope could not start: ${errorMessage(error)}` }] },
    });
  });
  return ({ id, method, args }) => {
    api
      .then((methods): unknown => Reflect.apply(methods[method], undefined, args))
      .then((value) => port.post({ type: 'reply', id, value }))
      .catch((error: unknown) => port.post({ type: 'error', id, message: errorMessage(error) }));
  };
}
