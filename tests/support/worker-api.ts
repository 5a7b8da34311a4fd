import { expect, vi } from 'vitest';
import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';

/**
 * Speaks to the worker as a view does, from a bare extension page, and connects again after the worker is killed.
 * As a `panel` it can be shown approval cards.
 */
export async function connectView(context, name: 'view' | 'panel' = 'view') {
  const page = await context.newPage();
  await page.goto(`${EXTENSION_ORIGIN}/manifest.json`);
  await page.evaluate((portName) => {
    const waiting = new Map();
    let port;
    let lastId = 0;
    const view = { state: {}, chat: [], ask, watched: undefined };
    function connect() {
      port = chrome.runtime.connect({ name: portName });
      port.onMessage.addListener((message) => {
        if (message.type === 'state') Object.assign(view.state, message.changes);
        if (message.type === 'chat') view.chat.splice(message.update.from, Infinity, ...message.update.items);
        if (message.type === 'reply') waiting.get(message.id).resolve(message.value);
        if (message.type === 'error') waiting.get(message.id).reject(new Error(message.message));
      });
      port.onDisconnect.addListener(() => {
        for (const { reject } of waiting.values()) reject(new Error('The worker went away.'));
        port = undefined;
        setTimeout(() => port ?? connect(), 100);
      });
      if (view.watched) ask('watchSession', [view.watched]).catch(() => {});
    }
    function ask(method, args) {
      if (!port) connect();
      if (method === 'watchSession') view.watched = args[0];
      const reply = Promise.withResolvers();
      waiting.set(++lastId, reply);
      port.postMessage({ id: lastId, method, args });
      return reply.promise;
    }
    connect();
    Object.assign(globalThis, { view });
  }, name);

  const ask = (method, ...args) => page.evaluate(([m, a]) => globalThis.view.ask(m, a), [method, args]);
  const state = () => page.evaluate(() => globalThis.view.state);
  await page.waitForFunction(() => globalThis.view.state.engagement);

  return {
    page,
    ask,
    state,
    chat: () => page.evaluate(() => globalThis.view.chat),
    /** The next card that waits for an answer. */
    async card() {
      await expect.poll(async () => (await state()).approvals.length).toBeGreaterThan(0);
      return (await state()).approvals[0];
    },
    /** The newest match of a query, with real values, once there is one. */
    async exchange(query) {
      const newest = async () => (await ask('listTraffic', { query }, { offset: 0, limit: 1 })).rows[0];
      const { id } = await vi.waitUntil(newest, { timeout: 15_000 });
      return ask('getExchange', id);
    },
    audit: async (filter = {}) => (await ask('searchAudit', filter, { offset: 0, limit: 100_000 })).rows,
  };
}

export const textOf = (message) => Buffer.from(message.body.bytes).toString();

export const valuesOf = (message, name) =>
  message.headers.filter(([key]) => key.toLowerCase() === name).map(([, value]) => value);

export const citedId = (text) => Number(/#(\d+)/.exec(text)[1]);
