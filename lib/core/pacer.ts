import type { RulesOfEngagement } from './engagement.ts';
import { NotNow } from './errors.ts';
import { headerValue, type HttpResponse } from './exchange.ts';
import { Serial, sleep, unlessAborted } from './waiting.ts';

const FIRST_BACK_OFF_MS = 1000;
const LONGEST_OWN_BACK_OFF_MS = 60_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

interface Host {
  inFlight: number;
  waiting: Set<() => void>;
  quietUntil: number;
  refusals: number;
}

function retryAfterMs(response: HttpResponse): number {
  const value = headerValue(response.headers, 'retry-after') ?? '';
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? 0 : Math.min(ms, LONGEST_RETRY_AFTER_MS);
}

/** Holds one engagement's sending to its rate, its limit in flight and the target's requests to slow down. */
export class Pacer {
  readonly #rules: () => RulesOfEngagement;
  readonly #hosts = new Map<string, Host>();
  readonly #turns = new Serial();
  #lastTurn = -Infinity;

  constructor(rules: () => RulesOfEngagement) {
    this.#rules = rules;
  }

  /** Waits for one of the host's places in flight, and holds it until it is disposed of. */
  async enter(hostname: string, signal: AbortSignal): Promise<Disposable> {
    const host = this.#host(hostname);
    const leave = (): void => {
      host.inFlight--;
      this.#admit(host);
    };
    const admitted = Promise.withResolvers<void>();
    host.waiting.add(admitted.resolve);
    this.#admit(host);
    try {
      await unlessAborted(admitted.promise, signal);
    } catch (error) {
      if (!host.waiting.delete(admitted.resolve)) leave();
      throw error;
    }
    return { [Symbol.dispose]: leave };
  }

  /** Waits until a request may leave. Nothing slow may come between this and the sending, or the spacing is lost. */
  async turn(hostname: string, signal: AbortSignal): Promise<void> {
    const quiet = this.#quietFor(hostname);
    if (quiet > LONGEST_OWN_BACK_OFF_MS) {
      const until = new Date(Date.now() + quiet).toISOString();
      throw new NotNow(
        `Nothing was sent: the target has asked for no requests until ${until}. Wait, or have the tester turn back-off off.`,
      );
    }
    do {
      // A back-off is waited out beside the queue, so that other hosts keep their turns.
      while (this.#quietFor(hostname) > 0) await sleep(Math.min(this.#quietFor(hostname), 1000), signal);
      await unlessAborted(
        this.#turns.run(() => this.#space(signal)),
        signal,
      );
    } while (this.#quietFor(hostname) > 0);
  }

  observe(hostname: string, response: HttpResponse): void {
    const host = this.#host(hostname);
    if (response.status !== 429 && response.status !== 503) {
      host.refusals = 0;
      return;
    }
    // Requests that were in flight together are refused together, and count as one refusal.
    if (host.quietUntil <= performance.now()) host.refusals++;
    const own = Math.min(FIRST_BACK_OFF_MS * 2 ** Math.max(host.refusals - 1, 0), LONGEST_OWN_BACK_OFF_MS);
    host.quietUntil = Math.max(host.quietUntil, performance.now() + Math.max(own, retryAfterMs(response)));
  }

  #admit(host: Host): void {
    for (const admit of host.waiting) {
      if (host.inFlight >= this.#rules().inFlightPerHost) return;
      host.waiting.delete(admit);
      host.inFlight++;
      admit();
    }
  }

  async #space(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const due = (): number => this.#lastTurn + 1000 / this.#rules().requestsPerSecond;
    // Timers cannot wait less than a millisecond, so smaller debts are carried forward.
    while (due() - performance.now() >= 1) await sleep(Math.min(Math.ceil(due() - performance.now()), 1000), signal);
    this.#lastTurn = Math.max(due(), performance.now());
  }

  #quietFor(hostname: string): number {
    return this.#rules().backOff ? this.#host(hostname).quietUntil - performance.now() : 0;
  }

  #host(hostname: string): Host {
    const host = this.#hosts.get(hostname) ?? { inFlight: 0, waiting: new Set(), quietUntil: 0, refusals: 0 };
    this.#hosts.set(hostname, host);
    return host;
  }
}
