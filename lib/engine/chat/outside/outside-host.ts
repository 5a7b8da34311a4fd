import type { AGUIEvent } from '@ag-ui/client';
import type { SessionChanges, SessionMatch } from '../../../core/chat.ts';
import { Serial } from '../../../core/waiting.ts';
import type { ThreadStore } from '../../../platform/storage/thread-store.ts';
import { titleFor } from '../../../protocol/message-text.ts';
import { findWords } from '../../../protocol/search.ts';
import type { ChatMessage, Usage } from '../../../protocol/sessions.ts';
import type { Problems } from '../../problems.ts';
import { Conversation } from '../conversation.ts';
import type { Feed } from '../feed.ts';
import type { Host, Posting, Snapshot } from '../host.ts';
import type { Sessions } from '../sessions.ts';
import type { EndpointSetting } from './endpoint-setting.ts';
import { Run, type Tools } from './run.ts';
import { announcement, Thread } from './thread.ts';

interface Parts {
  store: ThreadStore;
  endpoint: EndpointSetting;
  sessions: Sessions;
  problems: Problems;
  tools: Tools;
  feed: Feed;
}

/** The tester's word starts the steps again, and the tokens if they are used up. */
function carriedOn(usage: Usage): AGUIEvent {
  const { tokens } = usage.spent;
  const spent = { tokens: tokens >= usage.limits.tokens ? 0 : tokens, steps: 0 };
  return announcement({ name: 'sidescope.usage', value: { ...usage, spent } });
}

/** Does the server's part for conversations with an outside AG-UI agent, which is sent the whole of one at each step. */
export class OutsideHost implements Host {
  readonly #parts: Parts;
  readonly #threads = new Map<string, Promise<Thread>>();
  readonly #runs = new Map<string, { run: Run; ended: Promise<void> }>();
  readonly #serial = new Serial();
  #stops = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  post({ sessionId, message }: Posting): Promise<void> {
    return this.#change(sessionId, async (thread) => {
      if (message.kind === 'user') this.#parts.endpoint.require();
      if (thread.history.messageIds.has(message.id)) return false;
      await thread.save(...this.#accept(thread, message));
      return message.kind === 'user' || !thread.history.paused;
    });
  }

  replace({ sessionId, message }: Posting, messageId: string): Promise<void> {
    return this.#change(sessionId, async (thread) => {
      this.#parts.endpoint.require();
      await this.#stopRun(sessionId);
      await thread.save(
        announcement({ name: 'sidescope.rewound', value: { messageId } }),
        ...this.#accept(thread, message),
      );
      return true;
    });
  }

  resume(sessionId: string): Promise<void> {
    return this.#change(sessionId, async (thread) => {
      this.#parts.endpoint.require();
      if (this.#runs.has(sessionId)) return false;
      await thread.save(carriedOn(thread.history.usage));
      return true;
    });
  }

  stop(sessionId: string): Promise<void> {
    return this.#stopRun(sessionId);
  }

  async stopAll(): Promise<void> {
    this.#stops++;
    await Promise.all(Array.from(this.#runs.keys(), (sessionId) => this.#stopRun(sessionId)));
  }

  async update(sessionId: string, { limits, title, archived }: SessionChanges): Promise<void> {
    await this.#parts.sessions.change(sessionId, {
      ...(title && { title }),
      ...(archived !== undefined && { archived }),
    });
    if (!limits) return;
    const thread = await this.#thread(sessionId);
    const { usage } = thread.history;
    thread.emit(announcement({ name: 'sidescope.usage', value: { ...usage, limits: { ...usage.limits, ...limits } } }));
    await thread.save();
  }

  async snapshot(sessionId: string): Promise<Snapshot> {
    const { events } = await this.#thread(sessionId);
    return { sequence: events.length, events: [...events] };
  }

  async search(engagementId: string, words: string): Promise<SessionMatch[]> {
    const matches: SessionMatch[] = [];
    for (const { id, title, outside } of this.#parts.sessions.of(engagementId)) {
      if (!outside) continue;
      const items = Conversation.itemsOf(await this.#parts.store.read(id));
      const said = items.flatMap((item) => (item.kind === 'user' || item.kind === 'assistant' ? item.text : []));
      const snippet = findWords(said, words);
      if (snippet ?? findWords([title], words)) matches.push({ id, snippet });
    }
    return matches;
  }

  delete(sessionId: string): Promise<void> {
    return this.#serial.run(async () => {
      await this.#stopRun(sessionId);
      await this.#parts.store.delete(sessionId);
      this.#threads.delete(sessionId);
    });
  }

  /** `change` says whether the agent has something to answer. A Stop that comes meanwhile holds that back too. */
  #change(sessionId: string, change: (thread: Thread) => Promise<boolean>): Promise<void> {
    const stops = this.#stops;
    return this.#serial.run(async () => {
      const thread = await this.#thread(sessionId);
      if ((await change(thread)) && stops === this.#stops) this.#start(thread);
    });
  }

  #accept({ id, history }: Thread, message: ChatMessage): AGUIEvent[] {
    const persisted = announcement({ name: 'sidescope.user_message_persisted', value: message });
    if (message.kind !== 'user') return [persisted];
    const title = this.#parts.sessions.get(id)?.title === '' && titleFor(message);
    const renamed = title ? [announcement({ name: 'sidescope.session_renamed', value: { title } })] : [];
    return [persisted, ...renamed, carriedOn(history.usage)];
  }

  #start(thread: Thread): void {
    const { endpoint, tools, problems } = this.#parts;
    if (this.#runs.has(thread.id) || !endpoint.current) return;
    const run = new Run(thread, endpoint.current, tools);
    const ended = run.ending.then(async (ending) => {
      this.#runs.delete(thread.id);
      thread.endRun(ending);
      const saving = thread.save();
      problems.watch('save a conversation', saving);
      await Promise.allSettled([saving]);
    });
    this.#runs.set(thread.id, { run, ended });
  }

  async #stopRun(sessionId: string): Promise<void> {
    const running = this.#runs.get(sessionId);
    running?.run.stop();
    await running?.ended;
  }

  #thread(id: string): Promise<Thread> {
    const opening =
      this.#threads.get(id) ??
      Thread.open(id, this.#parts.store, (sequence, event) => this.#parts.feed.receive(id, sequence, event));
    this.#threads.set(id, opening);
    opening.catch(() => this.#threads.delete(id));
    return opening;
  }
}
