import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import type { RecordableHistogram } from 'node:perf_hooks';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { describeTools } from '../../lib/engine/link/tool-list.ts';
import { CONNECTION_HEADER, OUTSIDE_SESSION, SESSION_HEADER } from '../../lib/protocol/mcp.ts';

export interface Tally {
  /** From the model's write to a client's read, in microseconds. */
  delays: RecordableHistogram;
  /** Gaps, repeats, refusals, failed runs and lost streams. */
  faults: string[];
}

const RESULTS: Record<string, object> = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'bench', version: '1' },
  },
  'tools/list': { tools: describeTools(() => true) },
  'tools/call': { content: [{ type: 'text', text: 'In scope: shop.example.test. '.repeat(70) }] },
};

const posts = new Agent({ keepAlive: true, maxSockets: 32 });

/** A browser, as the server sees one. Each of its requests goes to any replica. */
export class LoadClient implements Disposable {
  readonly #token: string;
  readonly #ports: readonly number[];
  readonly #tally: Tally;
  readonly #streams: IncomingMessage[] = [];
  readonly #sequences = new Map<string, number>();
  readonly #ready = Promise.withResolvers<void>();
  #connectionId = '';
  #run: { sessionId: string; ended: () => void } | undefined;

  constructor(token: string, ports: readonly number[], tally: Tally) {
    this.#token = token;
    this.#ports = ports;
    this.#tally = tally;
  }

  async connect(): Promise<void> {
    await this.#follow('/events', (event) => this.#onEvent(event));
    await this.#follow('/mcp', (event) => this.#onMcp(event));
    await this.#ready.promise;
  }

  /** Starts a session as the extension does, and waits for its answer. */
  async chat(seconds: number): Promise<void> {
    const [sessionId, run] = [randomUUID(), Promise.withResolvers<void>()];
    this.#run = { sessionId, ended: run.resolve };
    await this.#post('/sessions', { id: sessionId });
    await this.#post(`/mcp/sessions/${sessionId}/claim`, {});
    await this.#post(`/sessions/${sessionId}/messages`, { text: `Talk for ${seconds.toFixed(2)} s`, masked: true });
    await run.promise;
  }

  [Symbol.dispose](): void {
    for (const stream of this.#streams.splice(0)) stream.destroy();
  }

  #onEvent({ id = '', data }: EventSourceMessage): void {
    const now = performance.now();
    for (const [, sent] of data.matchAll(/@([\d.]+);/g))
      this.#tally.delays.record(Math.ceil((now - Number(sent)) * 1000) || 1);
    const [sessionId = '', sequence] = id.split(':');
    if (Number(sequence) !== (this.#sequences.get(sessionId) ?? 0) + 1) this.#tally.faults.push(`out of order: ${id}`);
    this.#sequences.set(sessionId, Number(sequence));
    if (/"RUN_ERROR"|message_discarded/.test(data)) this.#tally.faults.push(data);
    if (this.#run?.sessionId === sessionId && /"RUN_(FINISHED|ERROR)"/.test(data)) this.#run.ended();
  }

  #onMcp({ event, data }: EventSourceMessage): void {
    const { connectionId, message } = JSON.parse(data);
    if (event === 'connection') this.#connectionId = connectionId;
    if (message?.method === 'notifications/initialized') this.#ready.resolve();
    if (message?.id === undefined) return;
    this.#post('/mcp', { jsonrpc: '2.0', id: message.id, result: RESULTS[message.method] }).catch(this.#ready.reject);
  }

  async #follow(path: string, onEvent: (event: EventSourceMessage) => void): Promise<void> {
    const stream = await this.#send(path);
    const parser = createParser({ onEvent });
    this.#streams.push(stream);
    stream.setEncoding('utf8').on('data', (text: string) => parser.feed(text));
    stream.on('error', () => {});
    stream.on('close', () => this.#streams.includes(stream) && this.#tally.faults.push(`${path} ended`));
  }

  async #post(path: string, body: object): Promise<void> {
    (await this.#send(path, JSON.stringify(body))).resume();
  }

  async #send(path: string, body?: string): Promise<IncomingMessage> {
    const port = this.#ports[Math.floor(Math.random() * this.#ports.length)];
    const headers = {
      Authorization: `Bearer ${this.#token}`,
      [CONNECTION_HEADER]: this.#connectionId,
      [SESSION_HEADER]: OUTSIDE_SESSION,
    };
    const kind = body === undefined ? { agent: false } : { agent: posts, method: 'POST' };
    const sent = request({ host: '127.0.0.1', port, path: `/api/v1${path}`, headers, ...kind });
    const [response] = await once(sent.on('error', () => {}).end(body), 'response');
    if (response.statusCode >= 300) this.#tally.faults.push(`${path} gave ${response.statusCode}`);
    return response;
  }
}
