import { refusalIn } from '../../core/access/refusal.ts';
import { isBrowsed, isStatic } from '../../core/access/samples.ts';
import { toByteString } from '../../core/body-text.ts';
import { shapeOf } from '../../core/crawl/haul.ts';
import { type Exchange, type HttpRequest, withoutFragment } from '../../core/exchange.ts';
import type { Workspace } from '../workspace.ts';

/** Libraries add `_` to get round a cache. */
const keyOf = (method: string, url: string, body = ''): string =>
  `${method} ${withoutFragment(url).replace(/[?&]_=\d+$/, '')} ${body}`;

const keyOfRequest = ({ method, url, body }: HttpRequest): string => keyOf(method, url, toByteString(body.bytes));

/** What a crawl has asked already. The answers stay in the history, so they outlast the worker. */
export class Memory {
  readonly #workspace: Workspace;
  readonly #ids = new Map<string, number>();
  readonly #writes = new Set<string>();
  /** Exchanges below this id are from before a pause. */
  readonly #resumedAt: number;

  private constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#resumedAt = workspace.traffic.nextId;
  }

  static async open(workspace: Workspace, firstId: number, identity: string | undefined): Promise<Memory> {
    const memory = new Memory(workspace);
    const signedInAt = workspace.identities.find(identity ?? '')?.savedAt ?? 0;
    const others: number[] = [];
    for (let id = firstId; id < memory.#resumedAt; id++) {
      const summary = workspace.traffic.summary(id);
      if (!summary || isBrowsed(summary) || summary.identity !== identity) continue;
      if (summary.method !== 'GET') others.push(id);
      else if (summary.status > 0 && (summary.startedAt > signedInAt || isStatic(summary)))
        memory.#ids.set(keyOf('GET', summary.url), id);
    }
    for await (const { request } of workspace.traffic.read(others)) memory.claimWrite(request);
    return memory;
  }

  keep({ id, request }: Exchange): void {
    this.#ids.set(keyOfRequest(request), id);
  }

  async recall(request: HttpRequest): Promise<Exchange | undefined> {
    const id = this.#ids.get(keyOfRequest(request));
    const exchange = id === undefined ? undefined : await this.#workspace.traffic.get(id);
    if (!exchange || exchange.id >= this.#resumedAt) return exchange;
    // A replay is another tool's, and a demand to sign in may be why the crawl paused.
    return exchange.parentId === undefined && refusalIn(exchange)?.kind !== 'sign-in' ? exchange : undefined;
  }

  /** Each kind of write is sent once. Gives false if this kind has been. */
  claimWrite(request: HttpRequest): boolean {
    return this.#writes.size < this.#writes.add(shapeOf(request)).size;
  }
}
