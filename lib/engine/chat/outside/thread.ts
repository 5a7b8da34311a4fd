import { type AGUIEvent, EventType, type Message } from '@ag-ui/client';
import { Serial } from '../../../core/waiting.ts';
import type { ToolResult } from '../../../core/worker-api.ts';
import type { ThreadStore } from '../../../platform/storage/thread-store.ts';
import type { CustomEvent, ToolResultMetadata } from '../../../protocol/events.ts';
import { textForAgent } from '../../../protocol/message-text.ts';
import { History, type Turn, TURN_EVENT } from './history.ts';

const NO_ANSWER = 'The run ended before this call answered, and it will not be run again. Check before you repeat it.';

export type Ending =
  | { type: 'success' | 'cancelled' }
  | { type: 'interrupt'; interrupts: { id: string; reason: string; message: string }[] }
  | { type: 'error'; message: string };

export function announcement(custom: CustomEvent): AGUIEvent {
  return { type: EventType.CUSTOM, timestamp: Date.now(), ...custom };
}

export function toolMessage(toolCallId: string, { outcome, text }: ToolResult): Message {
  return {
    id: crypto.randomUUID(),
    role: 'tool',
    toolCallId,
    content: text,
    ...(outcome !== 'done' && { error: text }),
  };
}

/** One conversation with an outside agent: the same events that the server would keep, kept in this browser. */
export class Thread {
  readonly id: string;
  readonly history = new History();
  readonly events: AGUIEvent[] = [];
  readonly #store: ThreadStore;
  readonly #saving = new Serial();
  #onEvent: (sequence: number, event: AGUIEvent) => void = () => {};
  #unsaved: AGUIEvent[] = [];

  private constructor(id: string, store: ThreadStore) {
    this.id = id;
    this.#store = store;
  }

  /** A run that the store holds open was cut off. It is ended here, and none of its calls is made again. */
  static async open(
    id: string,
    store: ThreadStore,
    onEvent: (sequence: number, event: AGUIEvent) => void,
  ): Promise<Thread> {
    const thread = new Thread(id, store);
    for (const event of await store.read(id)) thread.#apply(event);
    thread.endRun({ type: 'error', message: 'Sidescope was restarted during this run. No tool will run twice.' });
    thread.#onEvent = onEvent;
    return thread;
  }

  /** Takes effect at once, and is stored by the next `save`. */
  emit(...events: AGUIEvent[]): void {
    this.#unsaved.push(...events);
    for (const event of events) this.#apply(event);
  }

  /** Stores what has been emitted, and `more`, which takes effect only if that succeeds. */
  save(...more: AGUIEvent[]): Promise<void> {
    return this.#saving.run(async () => {
      const { length } = this.#unsaved;
      if (length + more.length > 0) await this.#store.append(this.id, joinChunks([...this.#unsaved, ...more]));
      this.#unsaved = this.#unsaved.slice(length);
      for (const event of more) this.#apply(event);
    });
  }

  addTurn(value: Turn): void {
    this.emit({ type: EventType.CUSTOM, name: TURN_EVENT, value });
  }

  takeUpQueue(): void {
    for (const message of this.history.queued.slice()) {
      this.addTurn({ messages: [{ id: message.id, role: 'user', content: textForAgent(message) }] });
    }
  }

  showResult(toolCallId: string, content: string, metadata: ToolResultMetadata & { byAgent?: true }): void {
    this.emit({ type: EventType.TOOL_CALL_RESULT, messageId: crypto.randomUUID(), toolCallId, content, metadata });
  }

  /** Leaves every call with a result, in the chat and for the agent. A reply that broke off is withdrawn. */
  endRun(ending: Ending): void {
    const { runId, openCalls, openTexts, messages } = this.history;
    if (runId === undefined) return;
    for (const messageId of ending.type === 'error' ? openTexts : [])
      this.emit(announcement({ name: 'sidescope.message_discarded', value: { messageId } }));
    const outcome = ending.type === 'cancelled' ? 'cancelled' : 'unknown';
    for (const id of openCalls) this.showResult(id, NO_ANSWER, { outcome });
    for (const id of unanswered(messages)) this.addTurn({ messages: [toolMessage(id, { outcome, text: NO_ANSWER })] });
    this.takeUpQueue();
    this.emit(
      ending.type === 'error'
        ? { type: EventType.RUN_ERROR, message: ending.message }
        : { type: EventType.RUN_FINISHED, threadId: this.id, runId, outcome: ending },
    );
  }

  #apply(event: AGUIEvent): void {
    this.history.apply(event);
    this.#onEvent(this.events.push(event), event);
  }
}

/** An agent may use an id again, so a result answers only the call before it. */
function unanswered(messages: readonly Message[]): Set<string> {
  const ids = new Set<string>();
  for (const message of messages) {
    if (message.role === 'assistant') for (const { id } of message.toolCalls ?? []) ids.add(id);
    if (message.role === 'tool') ids.delete(message.toolCallId);
  }
  return ids;
}

function joinChunks(events: readonly AGUIEvent[]): AGUIEvent[] {
  const joined: AGUIEvent[] = [];
  for (const event of events) {
    const last = joined.at(-1);
    const isChunk = event.type === EventType.TEXT_MESSAGE_CHUNK || event.type === EventType.REASONING_MESSAGE_CHUNK;
    if (isChunk && last?.type === event.type && last.messageId === event.messageId) {
      joined[joined.length - 1] = { ...event, delta: `${last.delta}${event.delta}` };
    } else joined.push(event);
  }
  return joined;
}
