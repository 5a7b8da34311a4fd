import { getRequestListener } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { listen, stopListening } from '../http/listen.ts';
import { activeRoutes } from './active/index.ts';
import type { ShopApp, ShopEnv } from './context.ts';
import { page } from './page.ts';
import { passiveRoutes } from './passive/index.ts';
import { routes } from './routes/index.ts';
import { SESSION_COOKIE, Sessions } from './sessions.ts';

const MAX_LOGGED_REQUESTS = 1000;
const MAX_BODY_BYTES = 64 * 1024;

/** Set before a route runs, so that one with a planted flaw can replace them. */
const DEFAULT_HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
  'Referrer-Policy': 'same-origin',
};

interface ShopRequest {
  method: string;
  /** The path and query. */
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface Shop {
  origin: string;
  /** The latest requests that the shop received, oldest first. */
  requests: ShopRequest[];
  close(): Promise<void>;
}

interface ShopOptions {
  /** Starts the twin that has every flaw mended. */
  fixed?: boolean;
  port?: number;
  sessionKey?: string;
  /** The agent server's port, which the shop's planted server-side requests must never reach. */
  agentPort?: number;
}

export async function startShop({
  fixed = false,
  port = 0,
  sessionKey = randomUUID(),
  agentPort,
}: ShopOptions = {}): Promise<Shop> {
  const requests: ShopRequest[] = [];
  const closedPorts = agentPort ? [agentPort] : [];
  const listener = getRequestListener(createApp(fixed, new Sessions(sessionKey), closedPorts, requests).fetch, {
    overrideGlobalObjects: false,
  });
  const server = createServer((request, response) => void listener(request, response));
  const { local } = await listen(server, '127.0.0.1', port);
  closedPorts.push(Number(local.port));
  return { origin: local.origin, requests, close: () => stopListening(server) };
}

function createApp(fixed: boolean, sessions: Sessions, closedPorts: number[], requests: ShopRequest[]): ShopApp {
  const app = new Hono<ShopEnv>();
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES }), logTo(requests), loopbackOnly);
  app.use(secureHeaders({ strictTransportSecurity: false, referrerPolicy: false, xFrameOptions: false }));
  app.use((c, next) => {
    for (const [name, value] of Object.entries(DEFAULT_HEADERS)) c.header(name, value);
    c.set('fixed', fixed);
    c.set('closedPorts', closedPorts);
    c.set('sessions', sessions);
    c.set('visitor', sessions.find(getCookie(c, SESSION_COOKIE) ?? ''));
    return next();
  });
  for (const addRoutes of [...routes, ...passiveRoutes, ...activeRoutes]) addRoutes(app);
  app.notFound((c) => c.html(page('Not found', c.var.visitor, html`<p>There is no such page.</p>`), 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    return c.html(page('Sorry', c.var.visitor, html`<p>Something went wrong on our side.</p>`), 500);
  });
  return app;
}

function logTo(requests: ShopRequest[]): MiddlewareHandler {
  return async (c, next) => {
    const { pathname, search } = new URL(c.req.url);
    const body = await c.req.raw.clone().text();
    requests.push({ method: c.req.method, url: pathname + search, headers: c.req.header(), body });
    if (requests.length > MAX_LOGGED_REQUESTS) requests.shift();
    return next();
  };
}

/** The shop is flawed on purpose, so a site that points its own name at this machine must not reach it. */
const loopbackOnly: MiddlewareHandler = async (c, next) => {
  if (/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(c.req.header('Host') ?? '')) return next();
  return c.text('The practice shop answers only at 127.0.0.1 and localhost.', 403);
};
