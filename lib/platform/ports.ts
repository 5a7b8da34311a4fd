import type { ViewRequest, WorkerMessage } from '../core/worker-api.ts';

export interface ViewPort {
  name: string;
  /** Aborts when the view closes. */
  closed: AbortSignal;
  post: (message: WorkerMessage) => void;
}

/** `accept` gives the function that answers the view's requests. */
export function onViewConnected(accept: (port: ViewPort) => (request: ViewRequest) => void): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.sender?.origin !== location.origin) return port.disconnect();
    const closed = new AbortController();
    port.onDisconnect.addListener(() => closed.abort());
    const post = (message: WorkerMessage): void => {
      if (!closed.signal.aborted) port.postMessage(message);
    };
    port.onMessage.addListener(accept({ name: port.name, closed: closed.signal, post }));
  });
}
