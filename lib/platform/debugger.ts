import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { errorMessage } from '../core/errors.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** A tab, or a frame or worker of it that runs in another process. */
export interface DebugSession {
  tabId: number;
  sessionId?: string;
}

export type DebugEvent = { [M in keyof Events]: { method: M; params: Events[M][0] } }[keyof Events];

/** `chrome.debugger`, with the DevTools protocol's own types. */
interface TypedDebugger {
  sendCommand<M extends keyof Commands>(
    session: DebugSession,
    method: M,
    params?: Commands[M]['paramsType'][0],
  ): Promise<Commands[M]['returnType']>;
  onEvent: { addListener(listener: (session: DebugSession, method: string, params: unknown) => void): void };
}

// oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the browser keeps to its own protocol
const typed = (): TypedDebugger => chrome.debugger as unknown as TypedDebugger;

export const sendCommand: TypedDebugger['sendCommand'] = (session, method, params) =>
  typed().sendCommand(session, method, params);

export function onDebugEvent(listener: (session: DebugSession, event: DebugEvent) => void): void {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- as above
  typed().onEvent.addListener((session, method, params) => listener(session, { method, params } as DebugEvent));
}

/** `byTester` is true when the browser's "started debugging" bar was dismissed. */
export function onDetached(listener: (tabId: number, byTester: boolean) => void): void {
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    if (tabId !== undefined) listener(tabId, reason === 'canceled_by_user');
  });
}

/** An attachment outlives the worker that made it, which is told apart as `kept`. */
export async function attach(tabId: number): Promise<'new' | 'kept'> {
  try {
    await chrome.debugger.attach({ tabId }, '1.3');
    return 'new';
  } catch (error) {
    if (errorMessage(error).includes('already attached')) return 'kept';
    throw error;
  }
}

export async function detach(tabId: number): Promise<void> {
  // It rejects only when the tab is gone or was not attached.
  await chrome.debugger.detach({ tabId }).catch(() => {});
}

/** Turns on the reporting of a session's traffic, and holds its new frames and workers until they report too. */
export async function reportNetwork(session: DebugSession): Promise<void> {
  await Promise.all([
    // Durable messages are kept outside the page's process, so bodies survive a navigation.
    sendCommand(session, 'Network.enable', {
      enableDurableMessages: true,
      maxTotalBufferSize: 100e6,
      maxResourceBufferSize: 40e6,
    }),
    sendCommand(session, 'Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
  ]);
}
