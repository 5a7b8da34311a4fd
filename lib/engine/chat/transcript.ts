import type { BaseEvent } from '@ag-ui/client';
import type { ChatItem, ChatStatus, ChatUpdate } from '../../core/chat.ts';
import { Conversation } from './conversation.ts';
import type { Snapshot } from './host.ts';

/** An update repeats every item after the first that changed, so a long one is followed by a pause. */
const PAUSE_MS_AN_ITEM = 3;
const LONGEST_PAUSE_MS = 250;

type Watcher = (update: ChatUpdate) => void;

/** A watched session: a snapshot from its host, then its live events, with no gap and no repeat between the two. */
export class Transcript {
  readonly watchers = new Set<Watcher>();
  readonly #sessionId: string;
  readonly #waiting: () => ChatItem[];
  readonly #fetch: () => Promise<Snapshot>;
  #conversation = this.#newConversation();
  #sequence = 0;
  /** Live events that came while a snapshot was on its way. */
  #early: [sequence: number, event: BaseEvent][] | undefined;
  #changedFrom: number | undefined;
  #pausedUntil = 0;
  #publishedStatus: ChatStatus | undefined;

  /** `waiting` gives the messages that the server does not have yet, which are shown last. */
  constructor(sessionId: string, waiting: () => ChatItem[], fetchSnapshot: () => Promise<Snapshot>) {
    this.#sessionId = sessionId;
    this.#waiting = waiting;
    this.#fetch = fetchSnapshot;
  }

  async load(): Promise<void> {
    const early: [number, BaseEvent][] = [];
    this.#early = early;
    try {
      const { sequence, events } = await this.#fetch();
      // A later load has taken over.
      if (this.#early !== early) return;
      const conversation = this.#newConversation();
      for (const event of events) conversation.apply(event);
      [this.#conversation, this.#sequence] = [conversation, sequence];
      this.changed(0);
    } finally {
      if (this.#early === early) this.#early = undefined;
    }
    await Promise.all(early.map(([sequence, event]) => this.receive(sequence, event)));
  }

  receive(sequence: number, event: BaseEvent): Promise<void> {
    if (this.#early) this.#early.push([sequence, event]);
    else if (sequence > this.#sequence + 1) return this.load();
    else if (sequence > this.#sequence) {
      this.#sequence = sequence;
      this.#conversation.apply(event);
    }
    return Promise.resolve();
  }

  /** Events that arrive together go out as one update. */
  changed(from = this.#conversation.list.items.length): void {
    if (this.#changedFrom === undefined) setTimeout(() => this.#publish(), this.#pausedUntil - performance.now());
    this.#changedFrom = Math.min(from, this.#changedFrom ?? from);
  }

  #publish(): void {
    const { list, status } = this.#conversation;
    const { items } = list;
    const from = Math.min(this.#changedFrom ?? 0, items.length);
    this.#changedFrom = undefined;
    const waiting = this.#waiting().filter(({ id }) => !list.get(id));
    const update: ChatUpdate = { sessionId: this.#sessionId, from, items: [...items.slice(from), ...waiting] };
    if (from === 0 || status !== this.#publishedStatus) update.status = status;
    this.#publishedStatus = status;
    const repeated = from === 0 ? 0 : update.items.length - 1;
    this.#pausedUntil = performance.now() + Math.min(repeated * PAUSE_MS_AN_ITEM, LONGEST_PAUSE_MS);
    for (const watcher of this.watchers) watcher(update);
  }

  #newConversation(): Conversation {
    const conversation: Conversation = new Conversation((from) => {
      if (conversation === this.#conversation) this.changed(from);
    });
    return conversation;
  }
}
