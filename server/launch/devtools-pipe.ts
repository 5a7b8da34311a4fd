import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';

type Commands = ProtocolMapping.Commands;

/** Events have no `id`, and are ignored. */
const incoming = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

/** The DevTools protocol over `--remote-debugging-pipe`, where each JSON message ends with a NUL. */
export class DevToolsPipe {
  readonly #toBrowser: Writable;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #failure: Error | undefined;

  constructor(toBrowser: Writable, fromBrowser: Readable) {
    this.#toBrowser = toBrowser;
    let partial = '';
    fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
      const messages = (partial + chunk).split('\0');
      partial = messages.pop() ?? '';
      for (const message of messages) this.#receive(message);
    });
    // A broken pipe means that the browser has gone, and its exit gives the better reason.
    for (const stream of [toBrowser, fromBrowser]) stream.on('error', () => {});
  }

  send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]['paramsType'][0],
    sessionId?: string,
  ): Promise<Commands[Method]['returnType']>;
  send(method: string, params?: unknown, sessionId?: string): Promise<unknown> {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = ++this.#lastId;
    const reply = Promise.withResolvers();
    this.#pending.set(id, reply);
    this.#toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return reply.promise;
  }

  /** Rejects every unanswered and later command. */
  fail(reason: Error): void {
    this.#failure = reason;
    for (const reply of this.#pending.values()) reply.reject(reason);
    this.#pending.clear();
  }

  #receive(message: string): void {
    const { id = 0, result, error } = incoming.parse(JSON.parse(message));
    const reply = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) reply?.reject(new Error(error.message));
    else reply?.resolve(result);
  }
}
