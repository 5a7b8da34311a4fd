import { type AGUIEvent, type BaseEvent, enforceEvents, EventType, transformChunks, verifyEvents } from '@ag-ui/client';
import { Subject } from 'rxjs';
import { z } from 'zod';
import type { ChatItem, ChatStatus, ToolItem } from '../../core/chat.ts';
import { errorMessage } from '../../core/errors.ts';
import { customEvent, MODEL_SETUP_ERROR, plan, PLAN_ACTIVITY, toolResultMetadata } from '../../protocol/events.ts';
import type { ChatMessage } from '../../protocol/sessions.ts';
import { ItemList } from './item-list.ts';

const resultMetadata = toolResultMetadata.extend({ byAgent: z.boolean().optional() }).catch({ outcome: 'done' });

export function messageItem({ id, kind, text, attachments }: ChatMessage, delivered: boolean): ChatItem {
  return kind === 'notice' ? { id, kind, text } : { id, kind, text, attachments, delivered };
}

/**
 * A session's AG-UI events, folded into what the chat shows. History and live events take the same path, from our
 * server and from an outside agent alike. No event costs more as the session grows.
 */
export class Conversation {
  readonly list: ItemList;
  /** Replaced whenever it changes. */
  status: ChatStatus = {};
  /** The call that started each sub-task. */
  readonly #starters = new Map<string, string>();
  readonly #plans: { afterItems: number; plan: ChatStatus['plan'] }[] = [];
  #run: Subject<BaseEvent> | undefined;

  constructor(onChange: (from: number) => void = () => {}) {
    this.list = new ItemList(onChange);
  }

  static itemsOf(events: readonly BaseEvent[]): readonly ChatItem[] {
    const conversation = new Conversation();
    for (const event of events) conversation.apply(event);
    return conversation.list.items;
  }

  apply(event: BaseEvent): void {
    if (event.type === EventType.RUN_STARTED) this.#run = this.#startRun();
    // The client refuses any event outside a run, where our own may well come.
    if (this.#run) this.#run.next(event);
    else this.#applyCustom(event);
    if (event.type === EventType.RUN_FINISHED || event.type === EventType.RUN_ERROR) this.#run = undefined;
  }

  #startRun(): Subject<BaseEvent> {
    const run = new Subject<BaseEvent>();
    run.pipe(enforceEvents(), transformChunks(), verifyEvents()).subscribe({
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the client has just checked it
      next: (event) => this.#fold(event as AGUIEvent),
      error: (error: unknown) => {
        this.#run = undefined;
        this.#addError(`The rest of this answer cannot be shown: ${errorMessage(error)}`);
      },
    });
    return run;
  }

  #fold(event: AGUIEvent): void {
    const { list } = this;
    const parentId = 'subagentRunId' in event ? this.#starters.get(event.subagentRunId ?? '') : undefined;
    const place = parentId === undefined ? {} : { parentId };
    switch (event.type) {
      case EventType.TEXT_MESSAGE_CONTENT:
      case EventType.REASONING_MESSAGE_CONTENT: {
        const kind = event.type === EventType.TEXT_MESSAGE_CONTENT ? 'assistant' : 'reasoning';
        const item = list.get(event.messageId);
        const text = (item?.kind === kind ? item.text : '') + event.delta;
        return list.put({ id: event.messageId, kind, text, ...place });
      }
      case EventType.TOOL_CALL_START: {
        const { toolCallId: id, toolCallName: tool, parentMessageId: replyId } = event;
        return list.put({ id, kind: 'tool', tool, args: '', status: 'running', replyId, ...place });
      }
      case EventType.TOOL_CALL_ARGS:
        return this.#changeCall(event.toolCallId, ({ args }) => ({ args: args + event.delta }));
      case EventType.TOOL_CALL_RESULT: {
        const { outcome: status, ...marks } = resultMetadata.parse(event.metadata);
        const result = typeof event.content === 'string' ? event.content : JSON.stringify(event.content);
        return this.#changeCall(event.toolCallId, () => ({ status, result, ...marks }));
      }
      case EventType.SUBAGENT_STARTED:
        if (event.parentToolCallId !== undefined) this.#starters.set(event.subagentRunId, event.parentToolCallId);
        return this.#changeCall(event.parentToolCallId, () => ({ subtask: { name: event.name, status: 'running' } }));
      case EventType.SUBAGENT_FINISHED:
        return this.#endSubtask(event.subagentRunId, 'done');
      case EventType.SUBAGENT_ERROR:
        if (event.code !== 'cancelled') this.#addError(event.message, undefined, place);
        return this.#endSubtask(event.subagentRunId, event.code === 'cancelled' ? 'cancelled' : 'failed');
      case EventType.ACTIVITY_SNAPSHOT:
        if (event.activityType !== PLAN_ACTIVITY) return;
        this.#plans.push({ afterItems: list.items.length, plan: plan.safeParse(event.content).data });
        return this.#setStatus({ plan: this.#plans.at(-1)?.plan });
      case EventType.RUN_STARTED:
        return this.#setStatus({ halt: undefined });
      case EventType.RUN_FINISHED:
        if (event.outcome?.type === 'cancelled') {
          list.add({ kind: 'notice', text: 'Stopped.' });
          this.#setStatus({ halt: { kind: 'stopped' } });
        } else if (event.outcome?.type === 'interrupt') {
          this.#setStatus({ halt: { kind: 'paused', text: event.outcome.interrupts[0]?.message ?? '' } });
        }
        return;
      case EventType.RUN_ERROR:
        for (const id of this.#starters.keys()) this.#endSubtask(id, 'failed');
        this.#addError(event.message, event.code);
        return this.#setStatus({ halt: { kind: 'failed' } });
      case EventType.CUSTOM:
        return this.#applyCustom(event, place);
      default:
    }
  }

  #applyCustom(event: BaseEvent, place: { parentId?: string } = {}): void {
    const { list } = this;
    const custom = event.type === EventType.CUSTOM ? customEvent.safeParse(event).data : undefined;
    switch (custom?.name) {
      case 'sidescope.user_message_persisted':
        return list.put(messageItem(custom.value, true));
      case 'sidescope.message_discarded':
        return list.remove(custom.value.messageId, 1);
      case 'sidescope.usage':
        return this.#setStatus({ usage: custom.value });
      case 'sidescope.retrying':
        return list.add({ kind: 'retry', ...custom.value, ...place });
      case 'sidescope.compacted':
        return list.add({ kind: 'compaction', text: custom.value.summary, ...place });
      case 'sidescope.cut': {
        const { toolCallId, text } = custom.value;
        if (toolCallId === undefined) return list.add({ kind: 'cut', text, ...place });
        return this.#changeCall(toolCallId, ({ result, uncut = result }) => ({ result: text, uncut }));
      }
      case 'sidescope.rewound':
        list.remove(custom.value.messageId, Infinity);
        while ((this.#plans.at(-1)?.afterItems ?? 0) > list.items.length) this.#plans.pop();
        return this.#setStatus({ plan: this.#plans.at(-1)?.plan, halt: undefined });
      default:
    }
  }

  #changeCall(id: string | undefined, change: (call: ToolItem) => Partial<ToolItem>): void {
    const item = this.list.get(id ?? '');
    if (item?.kind === 'tool') this.list.put({ ...item, ...change(item) });
  }

  #endSubtask(id: string, status: ToolItem['status']): void {
    this.#changeCall(this.#starters.get(id), ({ subtask }) => ({ subtask: subtask && { ...subtask, status } }));
    this.#starters.delete(id);
  }

  #addError(text: string, code?: string, place: { parentId?: string } = {}): void {
    this.list.add({ kind: 'error', text, needsModelSetup: code === MODEL_SETUP_ERROR, ...place });
  }

  #setStatus(changes: ChatStatus): void {
    this.status = { ...this.status, ...changes };
    this.list.touch();
  }
}
