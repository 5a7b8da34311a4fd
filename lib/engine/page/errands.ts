import { Expired } from '../../core/errors.ts';
import type { Errand } from '../../core/page/api.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import { callTester } from '../../platform/page/call-tester.ts';
import type { Reporting } from '../problems.ts';

const WAIT_MINUTES = 10;
const MOST_OPEN = 3;

export interface Reply {
  done: boolean;
  note: string;
}

/** What the agent is waiting for the tester to do. */
export class Errands {
  readonly #reporting: Reporting;
  readonly #open = new Map<string, { errand: Errand; reply: (reply: Reply) => void }>();

  constructor(reporting: Reporting) {
    this.#reporting = reporting;
  }

  async ask(asked: Omit<Errand, 'id'>, signal: AbortSignal): Promise<Reply> {
    if (this.#open.size >= MOST_OPEN) throw new Error(`The tester already has ${MOST_OPEN} requests. Wait for those.`);
    const id = crypto.randomUUID();
    const { promise, resolve } = Promise.withResolvers<Reply>();
    this.#open.set(id, { errand: { ...asked, id }, reply: resolve });
    this.#publish();
    using _ = callTester(id);
    try {
      const reply = await within(WAIT_MINUTES * 60_000, unlessAborted(promise, signal));
      if (!reply) throw new Expired(`The tester did not answer within ${WAIT_MINUTES} minutes.`);
      return reply;
    } finally {
      this.#open.delete(id);
      this.#publish();
    }
  }

  require(id: string): { errand: Errand; reply: (reply: Reply) => void } {
    const open = this.#open.get(id);
    if (!open) throw new Error('The agent is no longer waiting for that.');
    return open;
  }

  #publish(): void {
    this.#reporting.state.set({ errands: Array.from(this.#open.values(), ({ errand }) => errand) });
  }
}
