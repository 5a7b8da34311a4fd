import type { ServerResponse } from 'node:http';

/** The authenticated requests that this replica has not finished answering. */
export class OpenRequests {
  readonly #devices = new Map<ServerResponse, string>();
  /** Each with its account. */
  readonly #streams = new Map<ServerResponse, string>();
  readonly #streamCounts = new Map<string, number>();

  add(response: ServerResponse, device: string): void {
    // The client may have left while its token was looked up, and "close" does not come twice.
    if (response.destroyed) return;
    this.#devices.set(response, device);
    response.once('close', () => {
      const account = this.#streams.get(response);
      if (account !== undefined) this.#streamCounts.set(account, this.streamsOf(account) - 1);
      this.#streams.delete(response);
      this.#devices.delete(response);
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

  /** The streams that never end by themselves, unlike that of an MCP client's call. */
  get endlessCount(): number {
    return [...this.#streams.keys()].filter(({ req }) => req.method === 'GET').length;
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
}
