import type { ListenerPlace } from '../../protocol/callbacks.ts';

/** Behind a proxy or a tunnel, the listener also answers beside the agent server. */
export function listenerUrls(listener: ListenerPlace | null, serverUrl: string | undefined): string[] {
  if (listener === null || serverUrl === undefined) return [];
  return [listener.url, `http://${new URL(serverUrl).hostname}:${listener.port}`];
}
