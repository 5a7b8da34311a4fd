import type { ServerResponse } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { Authenticated, Services } from '../http/context.ts';

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);

/** Times and logs each request by its route's pattern, because the path and the query are the caller's own text. */
export function watchRequests(services: Services): MiddlewareHandler<Authenticated> {
  const { operations, log, team } = services;
  return async (c, next) => {
    const { outgoing } = c.env;
    // Node's timer runs only while no byte moves. It also fires for a reply that is still being worked out.
    outgoing.setTimeout(operations.settings.stallSeconds * 1000, () => {
      if (outgoing.writableLength > 0) cutSlowReader(outgoing, services);
    });
    const started = performance.now();
    await next();
    const ms = performance.now() - started;
    const route = matchedRoutes(c).find(({ path }) => !path.endsWith('*'))?.path ?? 'other';
    const labels = { method: c.req.method, route, status: c.res.status };
    operations.metrics?.observe(labels, ms / 1000);
    if (team && !PROBES.has(route)) {
      log.info({ ...labels, ms: Math.round(ms), account: c.var.account, device: c.var.device }, 'request');
    }
  };
}

/** Nothing is lost: a client resumes events from its last id, and is asked again for a call that it did not answer. */
export function cutSlowReader(response: ServerResponse, { operations, log }: Services): void {
  log.warn({ unreadBytes: response.writableLength }, 'slow reader cut off');
  operations.slowReadersCut++;
  response.destroy();
}
