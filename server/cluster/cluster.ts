import { Refusal } from '../refusal.ts';

export interface Topic<Message> {
  /** Delivers here at once, and to the other replicas soon. It never throws. */
  publish(message: Message): void;
  subscribe(listener: (message: Message) => void): void;
}

/** Aborting `signal` aborts the handler's, wherever it runs. */
export type Ask<Request, Answer> = (replica: string, request: Request, signal?: AbortSignal) => Promise<Answer>;

/**
 * How the replicas of one server reach each other. Whatever crosses must survive JSON. A message is lost only if its
 * sender or receiver dies or loses the database, and every replica that is left then hears of a gap.
 */
export interface Cluster {
  /** This replica's name. It gets a new one each time it loses the database, as if it had died. */
  readonly self: string;
  readonly others: readonly string[];
  readonly connected: boolean;
  topic<Message>(name: string): Topic<Message>;
  /** Answers one kind of request here, and gives the means to put it to any replica. */
  serve<Request, Answer>(
    name: string,
    handler: (request: Request, signal: AbortSignal) => Promise<Answer>,
  ): Ask<Request, Answer>;
  /** Messages may have been missed, so the listener should read the database again. */
  onGap(listener: () => void): void;
}

/** The other end has gone without answering. It may have acted on the request. */
export class Dropped extends Refusal {
  constructor() {
    super(503, 'The connection dropped before the answer came. Try again.');
  }
}
