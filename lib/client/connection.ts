import { batch, type Signal, signal } from '@preact/signals';
import type { ChatUpdate } from '../core/chat.ts';
import type { ViewRequest, WorkerMessage } from '../core/worker-api.ts';

type Post = (request: ViewRequest) => void;
export type OpenPort = (onMessage: (message: WorkerMessage) => void, onClose: () => void) => Post;

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 3000;
/** An idle worker is routinely ended and woken again, which is not worth a banner. */
const GRACE_MS = 600;
const CUT_SHORT = 'Sidescope restarted before it answered. Check whether that took effect, then try again.';

/** A view's line to the worker. It outlives any one port, because the browser may end the worker at any time. */
export class Connection {
  /** Goes up each time a worker has sent its whole state; 0 before the first. */
  readonly generation = signal(0);
  readonly lost = signal(false);
  onChat: (update: ChatUpdate) => void = () => {};

  readonly #fields = new Map<string | symbol, Signal<unknown>>();
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #open: OpenPort | undefined;
  #post: Post | undefined;
  #greeted = false;
  #nextId = 1;
  #retryMs = FIRST_RETRY_MS;
  #grace: ReturnType<typeof setTimeout> | undefined;

  start(open: OpenPort): void {
    this.#open = open;
    this.#connect();
  }

  /** One signal for each field of the worker's state, so that a view renders again only for what it reads. */
  field(name: string | symbol): Signal<unknown> {
    const field = this.#fields.get(name) ?? signal<unknown>();
    this.#fields.set(name, field);
    return field;
  }

  async call(method: ViewRequest['method'], args: unknown[]): Promise<unknown> {
    const id = this.#nextId++;
    const reply = Promise.withResolvers<unknown>();
    this.#connect()({ id, method, args });
    this.#pending.set(id, reply);
    return reply.promise;
  }

  #connect(): Post {
    if (this.#open === undefined) throw new Error('This view has not connected to the worker.');
    this.#post ??= this.#open(
      (message) => this.#receive(message),
      () => this.#closed(),
    );
    return this.#post;
  }

  #receive(message: WorkerMessage): void {
    if (message.type === 'chat') return this.onChat(message.update);
    if (message.type === 'state') return batch(() => this.#update(message.changes));
    const reply = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.type === 'reply') reply?.resolve(message.value);
    else reply?.reject(new Error(message.message));
  }

  #update(changes: object): void {
    for (const [name, value] of Object.entries(changes)) this.field(name).value = value;
    if (this.#greeted) return;
    this.#greeted = true;
    this.#retryMs = FIRST_RETRY_MS;
    clearTimeout(this.#grace);
    this.#grace = undefined;
    this.lost.value = false;
    this.generation.value++;
  }

  /** Calls are never repeated on the new port: the old worker may have carried them out. */
  #closed(): void {
    this.#post = undefined;
    this.#greeted = false;
    for (const reply of this.#pending.values()) reply.reject(new Error(CUT_SHORT));
    this.#pending.clear();
    this.#grace ??= setTimeout(() => (this.lost.value = true), GRACE_MS);
    setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }
}
