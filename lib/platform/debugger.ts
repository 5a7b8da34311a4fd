import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { errorMessage } from '../core/errors.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** A tab, or a frame or worker of it that runs in another process. */
export interface DebugSession {
  tabId: number;
  sessionId?: string;
  /** A shared worker belongs to no tab, so it is attached by itself and counted with the tab that started it. */
  targetId?: string;
}

export type DebugEvent = { [M in keyof Events]: { method: M; params: Events[M][0] } }[keyof Events];

/** `chrome.debugger`, with the DevTools protocol's own types. */
interface TypedDebugger {
  sendCommand<M extends keyof Commands>(
    session: DebugSession | { targetId: string },
    method: M,
    params?: Commands[M]['paramsType'][0],
  ): Promise<Commands[M]['returnType']>;
  onEvent: { addListener(listener: (session: Partial<DebugSession>, method: string, params: unknown) => void): void };
}

const typed = (): TypedDebugger => chrome.debugger;

export const sendCommand: TypedDebugger['sendCommand'] = (session, method, params) =>
  typed().sendCommand(session.targetId ? { targetId: session.targetId } : session, method, params);

const sharedWorkers = new Map<string | undefined, number>();

type Listener = (session: DebugSession, event: DebugEvent) => void;

const taps = new Set<{ tabId: number; listener: Listener }>();

/** Hears a tab's own session for a while, beside the worker's lasting listener. */
export function listenToTab(tabId: number, listener: Listener): Disposable {
  const tap = { tabId, listener };
  taps.add(tap);
  return { [Symbol.dispose]: () => void taps.delete(tap) };
}

export function onDebugEvent(listener: Listener): void {
  typed().onEvent.addListener((session, method, params) => {
    const tabId = session.tabId ?? sharedWorkers.get(session.targetId);
    if (tabId === undefined) return;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the browser sends each method with its own parameters
    const event = { method, params } as DebugEvent;
    listener({ ...session, tabId }, event);
    for (const tap of taps) if (tap.tabId === session.tabId && !session.sessionId) tap.listener({ tabId }, event);
  });
}

/** `byTester` is true when the browser's "started debugging" bar was dismissed. */
export function onDetached(listener: (tabId: number, byTester: boolean) => void): void {
  chrome.debugger.onDetach.addListener(({ tabId, targetId }, reason) => {
    sharedWorkers.delete(targetId);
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

/** Does nothing for a dedicated worker, which is attached through its tab. */
export async function attachIfShared(tabId: number, targetId: string): Promise<void> {
  const target = (await chrome.debugger.getTargets()).find(({ id }) => id === targetId);
  if (target?.type !== 'worker') return;
  await chrome.debugger.attach({ targetId }, '1.3');
  sharedWorkers.set(targetId, tabId);
  await sendCommand({ targetId }, 'Network.enable');
}

export async function detach(tabId: number): Promise<void> {
  const workers = [...sharedWorkers].flatMap(([targetId, owner]) => (owner === tabId ? [{ targetId }] : []));
  for (const { targetId } of workers) sharedWorkers.delete(targetId);
  // It rejects only for what is gone or was not attached.
  await Promise.allSettled([{ tabId }, ...workers].map((target) => chrome.debugger.detach(target)));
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
