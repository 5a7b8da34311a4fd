import { hash, randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { verifyEvents } from '@ag-ui/client';
import { EventSchemas } from '@ag-ui/core/schemas';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { from, lastValueFrom } from 'rxjs';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { customEvent } from '../../lib/protocol/events.ts';
import { sessionDetail } from '../../lib/protocol/sessions.ts';
import { startServer } from '../../server/server.ts';
import { startModel } from '../support/model.ts';
import { query } from '../support/postgres.ts';

export const until = (check) => vi.waitUntil(check, { timeout: 15_000, interval: 5 });

export function tempDir() {
  const path = mkdtempSync(join(tmpdir(), 'sidescope-server-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export async function scripted(script, options?) {
  const model = await startModel(script, options);
  onTestFinished(() => model.close());
  return model;
}

/** A script that makes these calls, and then says "Done." */
export const calling =
  (...toolCalls) =>
  ({ messages }) =>
    messages.some(({ role }) => role === 'tool') ? { text: 'Done.' } : { toolCalls };

const postgresUrl = inject('postgresUrl');
export const onPostgres = postgresUrl !== undefined;
const databases = new Map();

/** On PostgreSQL, the database that goes with a data folder. Two servers on one folder are then two replicas. */
export function databaseFor(dataDir, template = 'migrated') {
  async function create() {
    const name = `test_${hash('sha1', dataDir)}`;
    await query(postgresUrl, `create database ${name} template ${template}`);
    onTestFinished(() => query(postgresUrl, `drop database ${name} with (force)`));
    return new URL(name, postgresUrl).href;
  }
  if (onPostgres && !databases.has(dataDir)) databases.set(dataDir, create());
  return databases.get(dataDir);
}

export async function serve({ dataDir = tempDir(), env = {}, ...options } = {}) {
  const databaseUrl = await databaseFor(dataDir);
  const server = await startServer({ dataDir, databaseUrl, host: '127.0.0.1', port: 0, env, ...options });
  onTestFinished(() => server.close());
  return { ...server, ...clientOf(server), dataDir, databaseUrl };
}

/** The text of each file in the data folder, by name, and on PostgreSQL of all its rows. */
export async function storedBy({ dataDir, databaseUrl }) {
  const files = readdirSync(dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = Object.fromEntries(files.map(({ name }) => [name, readFileSync(join(dataDir, name), 'latin1')]));
  const rows = databaseUrl && (await query(databaseUrl, `select database_to_xml(true, false, '')::text as rows`))[0];
  return { ...stored, ...rows };
}

export function clientOf({ url, token }) {
  const authorization = { Authorization: `Bearer ${token}` };

  async function request(method, path, body?, headers = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { ...authorization, 'Content-Type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, body: text && JSON.parse(text) };
  }

  async function stream(path, onEvent, headers = {}) {
    const controller = new AbortController();
    const response = await fetch(url + path, { headers: { ...authorization, ...headers }, signal: controller.signal });
    expect(response.status).toBe(200);
    onTestFinished(() => controller.abort());
    const ended = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .pipeTo(new WritableStream({ write: onEvent }))
      .then(
        () => 'ended',
        () => 'cut',
      );
    return { ended, close: () => controller.abort() };
  }

  async function watch(query = '', lastEventId?) {
    const events = [];
    const collect = ({ id, data }) => void events.push({ id, ...JSON.parse(data) });
    const headers = lastEventId ? { 'Last-Event-ID': lastEventId } : {};
    return { events, ...(await stream(`/api/v1/events${query}`, collect, headers)) };
  }

  const read = async (id) => sessionDetail.parse((await request('GET', `/api/v1/sessions/${id}`)).body);
  const create = async (body = {}) => (await request('POST', '/api/v1/sessions', body)).body.id;
  const post = (id, text, fields = {}) =>
    request('POST', `/api/v1/sessions/${id}/messages`, { id: randomUUID(), text, masked: true, ...fields });

  /** Waits until the session is idle, and gives its events once the real AG-UI client has accepted them. */
  async function settle(id) {
    await until(async () => !(await read(id)).running);
    const { events } = await read(id);
    await verify(events);
    return events;
  }

  async function chat(id, text, fields?) {
    expect((await post(id, text, fields)).status).toBe(200);
    return settle(id);
  }

  return { request, stream, watch, read, create, post, settle, chat };
}

export async function pairDevice(server) {
  const { body } = await server.request('POST', '/api/v1/pair', { code: await server.createPairingCode() });
  return { ...clientOf({ url: server.url, token: body.token }), token: body.token };
}

async function verify(events) {
  let inRun = false;
  const inRuns = events.filter((event) => {
    EventSchemas.parse(event);
    if (event.type === 'CUSTOM') return customEvent.parse(event) && inRun;
    inRun = event.type !== 'RUN_FINISHED' && event.type !== 'RUN_ERROR';
    return true;
  });
  expect(inRun).toBe(false);
  await lastValueFrom(from(inRuns).pipe(verifyEvents()));
}

export const ofType = (events, type) => events.filter((event) => event.type === type || event.name === type);

/** The assistant's messages as a panel shows them. */
export function replies(events) {
  const texts = new Map();
  for (const { type, name, value, messageId, delta } of events) {
    if (type === 'TEXT_MESSAGE_CONTENT') texts.set(messageId, (texts.get(messageId) ?? '') + delta);
    if (name === 'sidescope.message_discarded') texts.delete(value.messageId);
  }
  return [...texts.values()];
}

/** The messages of the model's latest request, after the system prompt. */
export const lastHistory = (model) => JSON.parse(model.requests.at(-1)).messages.slice(1);
