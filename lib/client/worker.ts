// oxlint-disable typescript/no-unsafe-type-assertion -- the two proxies take their types from the worker's contract
import { computed } from '@preact/signals';
import type { WorkerApi, WorkerState } from '../core/worker-api.ts';
import { openPort } from '../platform/view.ts';
import { Connection } from './connection.ts';

export const connection = new Connection();

export function connectToWorker(portName: string): void {
  connection.start((onMessage, onClose) => openPort(portName, onMessage, onClose));
}

/** Reading a field subscribes to it. It is filled once `connection.generation` is above 0. */
export const state = new Proxy({} as Readonly<WorkerState>, {
  get: (_, name) => connection.field(name).value,
});

export const worker = new Proxy({} as WorkerApi, {
  get:
    (_, method: keyof WorkerApi) =>
    (...args: unknown[]) =>
      connection.call(method, args),
});

/** Changes on a switch of engagement, and not on an edit of it. */
export const engagementId = computed(() => (connection.generation.value > 0 ? state.engagement.id : ''));
