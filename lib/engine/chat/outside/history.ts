import { type AGUIEvent, EventType, type Message } from '@ag-ui/client';
import { MessageSchema } from '@ag-ui/core/schemas';
import { z } from 'zod';
import { NO_USAGE } from '../../../core/chat.ts';
import { customEvent } from '../../../protocol/events.ts';
import type { ChatMessage } from '../../../protocol/sessions.ts';

/** A saved engagement can bring a turn. A system message would give orders, and a file part has the agent fetch a URL. */
export function isPlainTalk({ role, content = '' }: Message): boolean {
  return typeof content === 'string' && role !== 'system' && role !== 'developer';
}

/**
 * The `CUSTOM` event that adds to what the agent is sent. Its messages keep the agent's own ids, whereas all other
 * events have ours. `state` is there when the agent has changed it.
 */
export const TURN_EVENT = 'sidescope.turn';
const turn = z.object({ messages: z.array(MessageSchema.refine(isPlainTalk)), state: z.unknown().optional() });
export type Turn = z.infer<typeof turn>;

/** Where a conversation with an outside agent stands, as its events tell it. */
export class History {
  /** What the agent has yet to be sent. */
  queued: ChatMessage[] = [];
  readonly messageIds = new Set<string>();
  /** Our ids of the calls that the chat shows as running. */
  readonly openCalls = new Set<string>();
  /** Our ids of the text and reasoning that the chat shows of a reply that has not been added as a turn. */
  readonly openTexts = new Set<string>();
  runId: string | undefined;
  paused = false;
  usage = NO_USAGE;
  readonly #turns: Turn[] = [];

  get messages(): Message[] {
    return this.#turns.flatMap(({ messages }) => messages);
  }

  get state(): unknown {
    return this.#turns.findLast(({ state }) => state !== undefined)?.state ?? {};
  }

  apply(event: AGUIEvent): void {
    switch (event.type) {
      case EventType.RUN_STARTED:
        this.runId = event.runId;
        this.paused = false;
        break;
      case EventType.RUN_FINISHED:
      case EventType.RUN_ERROR:
        this.runId = undefined;
        this.openTexts.clear();
        this.paused = 'outcome' in event && event.outcome?.type === 'interrupt';
        break;
      case EventType.TEXT_MESSAGE_CHUNK:
      case EventType.REASONING_MESSAGE_CHUNK:
        if (event.messageId !== undefined) this.openTexts.add(event.messageId);
        break;
      case EventType.TOOL_CALL_START:
        this.openCalls.add(event.toolCallId);
        break;
      case EventType.TOOL_CALL_RESULT:
        this.openCalls.delete(event.toolCallId);
        break;
      case EventType.CUSTOM:
        if (event.name === TURN_EVENT) this.#addTurn(turn.safeParse(event.value).data);
        else this.#applyCustom(event);
        break;
      default:
    }
  }

  #addTurn(added: Turn | undefined): void {
    if (!added) return;
    this.#turns.push(added);
    this.openTexts.clear();
    if (this.queued[0]?.id === added.messages[0]?.id) this.queued.shift();
  }

  #applyCustom(event: AGUIEvent): void {
    const custom = customEvent.safeParse(event).data;
    if (custom?.name === 'sidescope.usage') this.usage = custom.value;
    if (custom?.name === 'sidescope.user_message_persisted') {
      this.queued.push(custom.value);
      this.messageIds.add(custom.value.id);
    }
    if (custom?.name !== 'sidescope.rewound') return;
    const index = this.#turns.findIndex(({ messages }) => messages[0]?.id === custom.value.messageId);
    if (index >= 0) this.#turns.length = index;
    this.queued = [];
  }
}
