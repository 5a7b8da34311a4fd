import { type AgentSubscriber, type BaseEvent, EventType } from '@ag-ui/client';
import type { ChatItem } from '../../core/chat.ts';
import { errorMessage } from '../../core/errors.ts';
import { Serial } from '../../core/waiting.ts';
import { customEvent, MODEL_SETUP_ERROR, toolResultMetadata } from '../../protocol/events.ts';
import type { ChatMessage } from '../../protocol/sessions.ts';
import { RunReader } from './run-reader.ts';

export function messageItem({ id, kind, text, attachments }: ChatMessage, delivered: boolean): ChatItem {
  return kind === 'notice' ? { id, kind, text } : { id, kind, text, attachments, delivered };
}

/** A session's AG-UI events, folded into the items that the chat shows. History and live events take the same path. */
export class Conversation {
  readonly items: ChatItem[] = [];
  readonly #onChange: (from: number) => void;
  readonly #serial = new Serial();
  #run: { reader: RunReader; read: Promise<void> } | undefined;

  constructor(onChange: (from: number) => void) {
    this.#onChange = onChange;
  }

  apply(event: BaseEvent): Promise<void> {
    return this.#serial.run(async () => {
      if (event.type === EventType.RUN_STARTED) {
        await this.#endRun();
        const reader = new RunReader();
        const failed = (error: unknown): void =>
          this.#addError(`The rest of this answer cannot be shown: ${errorMessage(error)}`, false);
        this.#run = { reader, read: reader.read(this.#subscriber()).catch(failed) };
      }
      // The client refuses any event outside a run, where our own may well come.
      if (!this.#run) return this.#applyCustom(event);
      this.#run.reader.events.next(event);
      if (event.type === EventType.RUN_FINISHED || event.type === EventType.RUN_ERROR) await this.#endRun();
    });
  }

  async #endRun(): Promise<void> {
    this.#run?.reader.events.complete();
    await this.#run?.read;
    this.#run = undefined;
  }

  #subscriber(): AgentSubscriber {
    return {
      onTextMessageContentEvent: ({ event: { messageId: id, delta } }) => {
        const item = this.#find(id);
        this.#put({ id, kind: 'assistant', text: (item?.kind === 'assistant' ? item.text : '') + delta });
      },
      onToolCallStartEvent: ({ event }) =>
        this.#put({ id: event.toolCallId, kind: 'tool', tool: event.toolCallName, args: '', status: 'running' }),
      onToolCallArgsEvent: ({ event }) => {
        const item = this.#find(event.toolCallId);
        if (item?.kind === 'tool') this.#put({ ...item, args: item.args + event.delta });
      },
      onToolCallResultEvent: ({ event: { toolCallId, content, metadata } }) => {
        const item = this.#find(toolCallId);
        const status = toolResultMetadata.safeParse(metadata).data?.outcome ?? 'done';
        if (item?.kind === 'tool')
          this.#put({ ...item, status, result: typeof content === 'string' ? content : JSON.stringify(content) });
      },
      onRunFinishedEvent: ({ event }) => {
        if (event.outcome?.type === 'cancelled') this.#put({ id: event.runId, kind: 'notice', text: 'Stopped.' });
      },
      onRunErrorEvent: ({ event }) => this.#addError(event.message, event.code === MODEL_SETUP_ERROR),
      onCustomEvent: ({ event }) => this.#applyCustom(event),
    };
  }

  #applyCustom(event: BaseEvent): void {
    const custom = customEvent.safeParse(event).data;
    if (custom?.name === 'sidescope.user_message_persisted') this.#put(messageItem(custom.value, true));
    if (custom?.name !== 'sidescope.message_discarded') return;
    const index = this.items.findLastIndex(({ id }) => id === custom.value.messageId);
    if (index < 0) return;
    this.items.splice(index, 1);
    this.#onChange(index);
  }

  #addError(text: string, needsModelSetup: boolean): void {
    this.#put({ id: `error-${this.items.length}`, kind: 'error', text, needsModelSetup });
  }

  #find(id: string): ChatItem | undefined {
    return this.items.findLast((item) => item.id === id);
  }

  #put(item: ChatItem): void {
    const found = this.items.findLastIndex(({ id }) => id === item.id);
    const index = found < 0 ? this.items.length : found;
    this.items[index] = item;
    this.#onChange(index);
  }
}
