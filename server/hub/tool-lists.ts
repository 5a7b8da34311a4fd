import { hash } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/client';

export interface ToolList {
  digest: string;
  tools: Tool[];
}

const KEPT = 16;

/** Most browsers list the very same tools, so they share one copy, and replicas need only exchange its digest. */
export class ToolLists {
  /** The most recently wanted last. */
  readonly #lists = new Map<string, ToolList>();

  get(digest: string): ToolList | undefined {
    return this.#lists.get(digest);
  }

  share(tools: Tool[]): ToolList {
    const digest = hash('sha256', JSON.stringify(tools));
    const list = this.#lists.get(digest) ?? { digest, tools };
    this.#lists.delete(digest);
    this.#lists.set(digest, list);
    for (const old of [...this.#lists.keys()].slice(0, -KEPT)) this.#lists.delete(old);
    return list;
  }
}
