import { randomUUID } from 'node:crypto';

export interface Envelope {
  topic: string;
  /** Each topic has one type, and only replicas of this server write to it. */
  // oxlint-disable-next-line typescript/no-explicit-any
  message: any;
}

export interface WireListener {
  receive(envelope: Envelope): void;
  gap(): void;
}

/** What carries messages between replicas. */
export interface Wire {
  readonly self: string;
  readonly connected: boolean;
  listener?: WireListener;
  others(): Promise<string[]>;
  send(envelope: Envelope, to?: string): void;
}

export interface Topic<Message> {
  /** Delivers here at once, and to the other replicas soon. With `to`, it goes to that replica alone. */
  publish(message: Message, to?: string): void;
  subscribe(listener: (message: Message) => void): void;
}

/**
 * How the replicas of one server reach each other. Whatever crosses must survive JSON. A message is lost only if its
 * sender or receiver dies, loses the database or has only just joined, and whoever missed it then hears of a gap.
 */
export class Cluster {
  readonly #wire: Wire;
  readonly #listeners = new Map<string, ((message: Envelope['message']) => void)[]>();
  readonly #gapListeners: (() => void)[] = [];

  constructor(wire = alone()) {
    this.#wire = wire;
    wire.listener = {
      receive: (envelope) => this.#deliver(envelope),
      gap: () => {
        for (const listener of this.#gapListeners) listener();
      },
    };
  }

  /** This replica's name. It gets a new one each time it loses the database, as if it had died. */
  get self(): string {
    return this.#wire.self;
  }

  get connected(): boolean {
    return this.#wire.connected;
  }

  /** The other replicas that are alive now. A name that has left this list never comes back. */
  others(): Promise<string[]> {
    return this.#wire.others();
  }

  topic<Message>(topic: string): Topic<Message> {
    return {
      publish: (message, to) => {
        if (to !== this.self) this.#wire.send({ topic, message }, to);
        if (to === undefined || to === this.self) this.#deliver({ topic, message });
      },
      subscribe: (listener) => void this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]),
    };
  }

  /** Messages may have been missed, so the listener should read the database again. */
  onGap(listener: () => void): void {
    this.#gapListeners.push(listener);
  }

  #deliver({ topic, message }: Envelope): void {
    for (const listener of this.#listeners.get(topic) ?? []) listener(message);
  }
}

function alone(): Wire {
  return { self: randomUUID(), connected: true, others: () => Promise.resolve([]), send: () => {} };
}
