import { type BaseEvent, EventType } from '@ag-ui/client';
import { z } from 'zod';
import type { ChatItem, ChatUpdate } from '../../core/chat.ts';
import { customEvent } from '../../protocol/events.ts';
import type { Problems } from '../problems.ts';
import type { Snapshot } from './host.ts';
import type { Sessions } from './sessions.ts';
import { Transcript } from './transcript.ts';

const cancelledRun = z.object({ outcome: z.object({ type: z.literal('cancelled') }) });

interface Sources {
  isReachable(sessionId: string): boolean;
  snapshot(sessionId: string): Promise<Snapshot>;
  waiting(sessionId: string): ChatItem[];
  /** Its run was stopped, by whoever it was. */
  stopped(sessionId: string): Promise<void>;
}

/** Takes the events of all sessions to the session list, and to the views that watch one. */
export class Feed {
  readonly #sessions: Sessions;
  readonly #problems: Problems;
  readonly #sources: Sources;
  readonly #transcripts = new Map<string, Transcript>();

  constructor(sessions: Sessions, problems: Problems, sources: Sources) {
    this.#sessions = sessions;
    this.#problems = problems;
    this.#sources = sources;
  }

  receive(sessionId: string, sequence: number, event: BaseEvent): void {
    const work = Promise.all([
      this.#note(sessionId, event),
      this.#transcripts.get(sessionId)?.receive(sequence, event),
    ]);
    this.#problems.watch('follow a conversation', work);
  }

  async watch(sessionId: string, watcher: (update: ChatUpdate) => void, until: AbortSignal): Promise<void> {
    const known = this.#transcripts.get(sessionId);
    const transcript =
      known ??
      new Transcript(
        sessionId,
        () => this.#sources.waiting(sessionId),
        () => this.#sources.snapshot(sessionId),
      );
    this.#transcripts.set(sessionId, transcript);
    transcript.watchers.add(watcher);
    until.addEventListener('abort', () => {
      transcript.watchers.delete(watcher);
      if (transcript.watchers.size === 0) this.#transcripts.delete(sessionId);
    });
    if (known || !this.#sources.isReachable(sessionId)) transcript.changed(0);
    else await transcript.load();
  }

  waitingChanged(sessionId: string): void {
    this.#transcripts.get(sessionId)?.changed();
  }

  async reload(): Promise<void> {
    await Promise.all(Array.from(this.#transcripts.values(), (transcript) => transcript.load()));
  }

  async #note(sessionId: string, event: BaseEvent): Promise<void> {
    if (event.type === EventType.RUN_STARTED) this.#sessions.setRunning(sessionId, true);
    if (event.type === EventType.RUN_FINISHED || event.type === EventType.RUN_ERROR) {
      this.#sessions.setRunning(sessionId, false);
      if (cancelledRun.safeParse(event).success) await this.#sources.stopped(sessionId);
    }
    const custom = event.type === EventType.CUSTOM ? customEvent.safeParse(event).data : undefined;
    if (custom?.name === 'sidescope.session_renamed') await this.#sessions.change(sessionId, custom.value);
    if (custom?.name === 'sidescope.user_message_persisted')
      await this.#sessions.change(sessionId, { updatedAt: event.timestamp ?? Date.now() });
  }
}
