import { setImmediate } from 'node:timers/promises';
import type { RunServices } from '../agent/run.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { answerLostCall, markCall } from './lost-calls.ts';
import { OutsideCalls, outsideRoute } from './outside-calls.ts';
import { createOutsideEndpoint, type Cancellation, type OutsideEndpoint } from './outside.ts';

export interface Outside {
  fetch(account: string, request: Request, parsedBody: unknown): Promise<Response>;
  close(): Promise<void>;
}

/** `/mcp`. Each account has an endpoint of its own, which knows only that account's browsers and calls. */
export function createOutside(
  services: RunServices,
  cluster: Cluster,
  { replicated }: { replicated: boolean },
): Outside {
  const { hub, log } = services;
  const calls = new OutsideCalls(hub, cluster);
  const endpoints = new Map<string, OutsideEndpoint>();
  const cancellations = cluster.topic<Cancellation>('outside cancellations');
  cancellations.subscribe(({ account, key }) => endpoints.get(account)?.cancel(key));

  async function announceTools(account: string, dropped: boolean): Promise<void> {
    const endpoint = endpoints.get(account);
    // With no browser left, there is no new list to ask for.
    if (endpoint && (!dropped || (await hub.find(outsideRoute(account))))) endpoint.toolsChanged();
  }
  hub.switchboard.news.subscribe(({ account, change }) => {
    if (change === 'claimed') return;
    announceTools(account, change === 'dropped').catch((error: unknown) => log.warn({ error }, 'tools not announced'));
  });

  return {
    async fetch(account, request, parsedBody) {
      const resumed = request.method === 'GET' && request.headers.get('Last-Event-ID');
      if (resumed) return answerLostCall(resumed);
      const endpoint = endpoints.get(account) ?? createOutsideEndpoint(account, { ...services, calls, cancellations });
      endpoints.set(account, endpoint);
      const response = await endpoint.fetch(request, parsedBody);
      return replicated ? markCall(request, parsedBody, response) : response;
    },
    async close() {
      calls.close();
      // The answers are written in this time. Closing the endpoints would drop them.
      await setImmediate();
      await Promise.all(endpoints.values().map((endpoint) => endpoint.close()));
    },
  };
}
