import type { ServerResponse } from 'node:http';
import { Changes } from '../changes.ts';

/** The authenticated requests that this replica has not finished answering. */
export class OpenRequests {
  readonly #devices = new Map<ServerResponse, string>();
  /** Each with its account. */
  readonly #streams = new Map<ServerResponse, string>();
  readonly #streamCounts = new Map<string, number>();
  readonly #changes = new Changes();

  add(response: ServerResponse, device: string): void {
    // The client may have left while its token was looked up, and "close" does not come twice.
    if (response.destroyed) return;
    this.#devices.set(response, device);
    response.once('close', () => {
      const account = this.#streams.get(response);
      if (account !== undefined) this.#streamCounts.set(account, this.streamsOf(account) - 1);
      this.#streams.delete(response);
      this.#devices.delete(response);
      this.#changes.notify();
    });
  }

  markStream(response: ServerResponse, account: string): void {
    if (!this.#devices.has(response)) return;
    this.#streams.set(response, account);
    this.#streamCounts.set(account, this.streamsOf(account) + 1);
  }

  get streamCount(): number {
    return this.#streams.size;
  }

  streamsOf(account: string): number {
    return this.#streamCounts.get(account) ?? 0;
  }

  devices(): Set<string> {
    return new Set(this.#devices.values());
  }

  /** Whatever is buffered for them is dropped too. */
  cut(devices: ReadonlySet<string>): void {
    for (const [response, device] of this.#devices) if (devices.has(device)) response.destroy();
  }

  /** Waits until only the streams that never end by themselves are left, or `signal` aborts. */
  async answered(signal: AbortSignal): Promise<void> {
    const endless = (response: ServerResponse): boolean => response.req.method === 'GET' && this.#streams.has(response);
    await this.#changes.until(() => this.#devices.keys().every(endless) || undefined, signal);
  }
}
