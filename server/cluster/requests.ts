import { randomUUID } from 'node:crypto';
import { errorMessage } from '../error-message.ts';
import { Refusal } from '../refusal.ts';
import type { Cluster } from './cluster.ts';

/** Aborting `signal` aborts the handler's, wherever it runs. */
export type Ask<Request, Answer> = (replica: string, request: Request, signal?: AbortSignal) => Promise<Answer>;

/** The other end has gone without answering. It may have acted on the request. */
export class Dropped extends Refusal {
  constructor() {
    super(503, 'The connection dropped before the answer came. Try again.');
  }
}

interface Failure {
  message: string;
  dropped: boolean;
}

type Reply<Answer> = { id: string; answer: Answer } | { id: string; failure: Failure };

/**
 * Answers one kind of request on this replica, and gives the means to put it to any. A request is cancelled when its
 * asker dies, unless it `outlivesAsker`.
 */
export function serveRequests<Request, Answer>(
  cluster: Cluster,
  name: string,
  handler: (request: Request, signal: AbortSignal) => Promise<Answer>,
  outlivesAsker: (request: Request) => boolean = () => false,
): Ask<Request, Answer> {
  const requests = cluster.topic<{ id: string; from: string; request: Request }>(`${name} request`);
  const replies = cluster.topic<Reply<Answer>>(`${name} reply`);
  const cancellations = cluster.topic<string>(`${name} cancellation`);
  const serving = new Map<string, { from: string; request: Request; cancel: AbortController }>();
  const asked = new Map<string, { from: string; to: string } & PromiseWithResolvers<Answer>>();

  requests.subscribe(({ id, from, request }) => {
    const cancel = new AbortController();
    serving.set(id, { from, request, cancel });
    void handler(request, cancel.signal)
      .then(
        (answer) => replies.publish({ id, answer }, from),
        (error: unknown) => replies.publish({ id, failure: describe(error) }, from),
      )
      .finally(() => serving.delete(id));
  });
  cancellations.subscribe((id) => serving.get(id)?.cancel.abort());
  replies.subscribe((reply) => {
    if (!('failure' in reply)) asked.get(reply.id)?.resolve(reply.answer);
    else asked.get(reply.id)?.reject(reply.failure.dropped ? new Dropped() : new Error(reply.failure.message));
  });

  async function dropUnanswerable(): Promise<void> {
    const waiting = [...asked.values()];
    if (waiting.length === 0) return;
    const alive = await cluster.others().catch((): string[] => []);
    for (const { from, to, reject } of waiting) if (from !== cluster.self || !alive.includes(to)) reject(new Dropped());
  }

  async function cancelUnwanted(): Promise<void> {
    const served = [...serving.values()].filter(({ request }) => !outlivesAsker(request));
    if (served.length === 0) return;
    // Without the database nobody is known to be dead, and there is another gap once it is back.
    const alive = await cluster.others().catch(() => undefined);
    for (const { from, cancel } of served) if (alive && !alive.includes(from)) cancel.abort();
  }
  cluster.onGap(() => void Promise.all([dropUnanswerable(), cancelUnwanted()]));

  return async (to, request, signal = new AbortController().signal) => {
    if (to === cluster.self) return handler(request, signal);
    signal.throwIfAborted();
    const [id, from, outcome] = [randomUUID(), cluster.self, Promise.withResolvers<Answer>()];
    const cancel = (): void => {
      cancellations.publish(id, to);
      outcome.reject(signal.reason);
    };
    if (!cluster.connected) throw new Dropped();
    asked.set(id, { from, to, ...outcome });
    signal.addEventListener('abort', cancel);
    requests.publish({ id, from, request }, to);
    try {
      return await outcome.promise;
    } finally {
      asked.delete(id);
      signal.removeEventListener('abort', cancel);
    }
  };
}

function describe(error: unknown): Failure {
  return { message: errorMessage(error), dropped: error instanceof Dropped };
}
