import { headerValue, type HttpRequest, type HttpResponse } from '../exchange.ts';

const ASSET_TYPES = new Set(['script', 'stylesheet', 'image', 'font']);
const MOST_BYTES = 40e6;
const KEEP_MS = 5 * 60_000;

type Asked = HttpRequest & { resourceType: string };

/** A fenced tab has no HTTP cache, and without this every page would ask for the same files again. */
export class AssetMemory {
  readonly #kept = new Map<string, HttpResponse>();
  #bytes = 0;
  #since = Date.now();

  recall({ url, resourceType }: Asked): HttpResponse | undefined {
    if (Date.now() - this.#since > KEEP_MS || this.#bytes > MOST_BYTES) {
      this.#kept.clear();
      this.#bytes = 0;
      this.#since = Date.now();
    }
    return ASSET_TYPES.has(resourceType) ? this.#kept.get(url) : undefined;
  }

  keep({ url, resourceType }: Asked, response: HttpResponse | undefined): void {
    if (!ASSET_TYPES.has(resourceType) || response?.status !== 200 || response.body.incomplete) return;
    if (/no-store|no-cache/i.test(headerValue(response.headers, 'cache-control') ?? '')) return;
    this.#kept.set(url, response);
    this.#bytes += response.body.bytes.length;
  }
}
