import { setMaxListeners } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Logger } from 'pino';
import { Agent } from './agent/agent.ts';
import { accountBudget } from './auth/budget.ts';
import { createPairingCode } from './auth/pairing.ts';
import { enforceRevocations } from './auth/revocation.ts';
import { OWNER_ACCOUNT } from './auth/tables.ts';
import { loadOwnerToken, Tokens } from './auth/tokens.ts';
import { type ListenerOptions, startListener } from './callbacks/listener.ts';
import { CallbackStore } from './callbacks/store.ts';
import { openBackend } from './cluster/backend.ts';
import { createApp } from './http/app.ts';
import { listen, stopListening } from './http/listen.ts';
import { Hub } from './hub/hub.ts';
import { createOutside } from './hub/outside-accounts.ts';
import { openLog } from './log.ts';
import { ModelSettings, type Environment } from './models/settings.ts';
import { Operations } from './operations/operations.ts';
import { readSettings } from './operations/settings.ts';
import { SkillLibrary } from './skills/library.ts';
import { openStorage } from './store/open.ts';
import { SessionStore } from './store/sessions.ts';

export interface ServerOptions {
  dataDir: string;
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** The address by which clients reach the server through a proxy. */
  publicUrl?: string;
  /** A store gives the extension another id than the one that its key fixes. */
  extensionId?: string;
  /** Without this, the callback listener is off. */
  callbacks?: ListenerOptions;
  /** Makes it a team's replica: it has no owner's token, and takes its model from the environment alone. */
  team?: { log: Logger };
  databaseUrl?: string;
  env: Environment;
}

export interface RunningServer {
  /** The address at which this machine reaches the server. */
  url: string;
  /** The local owner's token, which stays the same across restarts. A team's replica has none. */
  token: string | undefined;
  /** Where targets reach the callback listener, if it is on. */
  callbackUrl: string | undefined;
  /** For a device of the owner's. */
  createPairingCode(): Promise<string>;
  /** Every route's method and path. */
  routes: { method: string; path: string }[];
  /** Fails readiness, and lets the work in hand finish. `close` comes next. */
  drain(): Promise<void>;
  /** Ends the streams, and leaves unfinished runs for another replica or the next start to carry on. */
  close(): Promise<void>;
}

/** Longer than clients and proxies keep an idle connection, so that none is closed under a POST. */
const KEEP_ALIVE_MS = 6 * 60_000;

export async function startServer({ dataDir, host, port, env, ...options }: ServerOptions): Promise<RunningServer> {
  const publicUrl = parsePublicUrl(options.publicUrl);
  const { team, databaseUrl } = options;
  const settings = readSettings(env, publicUrl !== undefined);
  const models = new ModelSettings(team ? undefined : dataDir, env);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });

  // What has been opened is closed in reverse, on a failed start too.
  const opened = new AsyncDisposableStack();
  try {
    const storage = opened.adopt(await openStorage({ dataDir, databaseUrl }), ({ db }) => db.destroy());
    const { log } = team ?? opened.adopt(openLog(dataDir), ({ closeLog }) => closeLog());
    const { db } = storage;
    const token = team ? undefined : loadOwnerToken(dataDir);
    const backend = opened.use(await openBackend(storage, databaseUrl, log));
    const hub = new Hub(backend, log);
    await hub.switchboard.sweep();
    const skills = new SkillLibrary(dataDir);
    const core = { sessions: new SessionStore(backend), hub, models, skills, budget: accountBudget(db), log };
    const agent = new Agent(core, backend);
    const outside = createOutside(core, backend.cluster, { replicated: databaseUrl !== undefined });
    const operations = new Operations(settings, { ...core, ...backend, agent });
    await operations.start();
    const closing = new AbortController();
    // Each open stream listens to it.
    setMaxListeners(0, closing.signal);
    const store = new CallbackStore(db, log);
    // Also with the listener off, which may have been on before.
    await store.dropExpired();
    const listener = options.callbacks && opened.use(await startListener(options.callbacks, store, log)).place;
    const callbacks = { store, listener };

    const server = createServer({ noDelay: true, keepAliveTimeout: KEEP_ALIVE_MS });
    const addresses = { ...(await listen(server, host, port)), publicUrl, extensionId: options.extensionId };
    opened.defer(async () => {
      const handedOver = agent.close();
      hub.close();
      closing.abort();
      await outside.close();
      await stopListening(server);
      await handedOver;
    });
    opened.use(enforceRevocations(db, operations.open, agent, log));
    const access = { db, tokens: new Tokens(db, token), operations, team: team !== undefined };
    const app = createApp({ ...core, ...access, agent, outside, callbacks, closing: closing.signal }, addresses);
    const respond = getRequestListener(app.fetch, { overrideGlobalObjects: false });
    server.on('request', (request, response) => void respond(request, response));
    await agent.resume();
    if (team && !models.current) log.warn('no model: chat needs SIDESCOPE_MODEL');
    log.info({ url: addresses.local.origin }, 'listening');

    let closed: Promise<void> | undefined;
    return {
      url: addresses.local.origin,
      token,
      callbackUrl: listener?.url,
      createPairingCode: () => createPairingCode(db, OWNER_ACCOUNT),
      routes: app.routes.map(({ method, path }) => ({ method, path })),
      drain: () => operations.drain(server),
      close: () => (closed ??= opened.disposeAsync()),
    };
  } catch (error) {
    await opened.disposeAsync();
    throw error;
  }
}

function parsePublicUrl(text: string | undefined): URL | undefined {
  if (text === undefined) return undefined;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Error('--public-url must be a full address, such as https://sidescope.example.com.');
}
