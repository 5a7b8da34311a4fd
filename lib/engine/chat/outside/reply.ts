import { type AGUIEvent, EventType, type Message, type RunAgentInput, type TokenUsage } from '@ag-ui/client';
import { toolSpec } from '../../../catalog/index.ts';
import { onlyReads } from '../../../catalog/tool.ts';
import { shorten } from '../../../core/describe/budget.ts';
import { isPlainTalk } from './history.ts';
import { ReplyReader } from './reply-reader.ts';
import type { Thread } from './thread.ts';

const MAX_CALLS = 100;

export interface AgentCall {
  /** Ours, under which it is shown, run and logged. An agent's id could be that of another caller's call. */
  id: string;
  agentId: string;
  tool: string;
  args: string;
}

function callsIn(messages: readonly Message[]): Omit<AgentCall, 'id'>[] {
  return messages
    .flatMap((message) => (message.role === 'assistant' && message.toolCalls) || [])
    .map(({ id, function: { name, arguments: args } }) => ({ agentId: id, tool: name, args }));
}

/** An agent's own tool may answer in parts, which are kept as text. */
function asText(content: unknown): string {
  return typeof content === 'string' ? content : JSON.stringify(content);
}

/** Some runtimes repeat the result of an earlier call, which must not answer a new call of the same id. */
function withoutOldResults(messages: readonly Message[]): Message[] {
  const called = new Set<string>();
  return messages.filter((message) => {
    for (const { agentId } of callsIn([message])) called.add(agentId);
    return message.role !== 'tool' || called.has(message.toolCallId);
  });
}

function reusedId(agentId: string): Error {
  return new Error(`It sent the call "${shorten(agentId, 100)}" a second time.`);
}

/** One reply of an outside agent. It is shown as it streams, but only a whole one has calls to run. */
export class Reply {
  usage: readonly TokenUsage[] = [];
  readonly #thread: Thread;
  readonly #input: RunAgentInput;
  readonly #id = crypto.randomUUID();
  readonly #earlierIds: Set<string>;
  /** By the agent's id. */
  readonly #calls = new Map<string, AgentCall>();
  readonly #shownIds = new Map<string, string>();
  readonly #seen = new Set<EventType>();

  constructor(thread: Thread, input: RunAgentInput) {
    this.#thread = thread;
    this.#input = input;
    this.#earlierIds = new Set(input.messages.map(({ id }) => id));
  }

  /** Adds the reply to the thread, and gives its messages and the calls that the agent has left to us. */
  async read(events: AsyncIterable<unknown>): Promise<{ messages: Message[]; calls: AgentCall[] }> {
    const reader = new ReplyReader(events, this.#input.state, (event) => this.#follow(event));
    await reader.runAgent();
    if (!this.#seen.has(EventType.RUN_FINISHED)) throw new Error('Its stream ended before the run had finished.');

    const messages = this.#newAmong(reader.messages).map((message) =>
      this.#earlierIds.has(message.id) ? this.#renew(message) : message,
    );
    const calls = callsIn(messages).map(({ agentId, tool, args }) => {
      return this.#calls.get(agentId) ?? this.#showCall(this.#startCall(agentId, tool, args));
    });
    const streamed = this.#seen.has(EventType.TEXT_MESSAGE_CONTENT);
    for (const message of messages) {
      if (message.role === 'tool') this.#showOwnResult(message.toolCallId, asText(message.content));
      if (message.role === 'assistant' && message.content && !streamed)
        this.#showText(EventType.TEXT_MESSAGE_CHUNK, message.id, message.content);
    }
    const changed = JSON.stringify(reader.state) !== JSON.stringify(this.#input.state);
    this.#thread.addTurn({ messages, ...(changed && { state: reader.state }) });
    return { messages, calls: [...new Set(calls)].filter(({ id }) => this.#thread.history.openCalls.has(id)) };
  }

  /** A snapshot repeats the conversation. What it says of the past is not taken, so no old call comes back. */
  #newAmong(all: readonly Message[]): Message[] {
    const known = this.#seen.has(EventType.MESSAGES_SNAPSHOT) ? this.#earlierIds : new Set();
    return withoutOldResults(all.slice(all.findLastIndex(({ id, role }) => role === 'user' || known.has(id)) + 1))
      .map((message) => (message.role === 'tool' ? { ...message, content: asText(message.content) } : message))
      .filter(isPlainTalk);
  }

  /**
   * Some backends number the calls of each reply afresh, and a message with no id takes its call's. But a call that
   * has nothing at all to tell it from an earlier one may be that one, so it runs again only if it just reads.
   */
  #renew(message: Message): Message {
    const earlier = new Set(callsIn(this.#input.messages).map((call) => JSON.stringify(call)));
    for (const call of callsIn([message])) {
      const spec = toolSpec(call.tool);
      if (spec && !onlyReads(spec) && earlier.has(JSON.stringify(call))) throw reusedId(call.agentId);
    }
    return { ...message, id: crypto.randomUUID() };
  }

  #follow(event: AGUIEvent): void {
    this.#seen.add(event.type);
    const call = 'toolCallId' in event ? this.#calls.get(event.toolCallId ?? '') : undefined;
    switch (event.type) {
      case EventType.TEXT_MESSAGE_CONTENT:
        return this.#showText(EventType.TEXT_MESSAGE_CHUNK, event.messageId, event.delta);
      case EventType.REASONING_MESSAGE_CONTENT:
        return this.#showText(EventType.REASONING_MESSAGE_CHUNK, event.messageId, event.delta);
      case EventType.TOOL_CALL_START:
        this.#startCall(event.toolCallId, event.toolCallName, '');
        return;
      case EventType.TOOL_CALL_ARGS:
        if (call) call.args += event.delta;
        return;
      case EventType.TOOL_CALL_END:
        if (call) this.#showCall(call);
        return;
      case EventType.TOOL_CALL_RESULT:
        return this.#showOwnResult(event.toolCallId, asText(event.content));
      case EventType.RUN_ERROR:
        throw new Error(`It reported an error: ${event.message}`);
      case EventType.RUN_FINISHED:
        if (event.outcome?.type === 'cancelled') throw new Error('It cancelled its run.');
        if (event.outcome?.type === 'interrupt') {
          const asked = event.outcome.interrupts.map(({ message, reason }) => message ?? reason).join(' ');
          throw new Error(`It raised an interrupt, which Sidescope cannot answer: ${asked}`);
        }
        this.usage = event.usage ?? [];
        return;
      default:
    }
  }

  #showText(
    type: EventType.TEXT_MESSAGE_CHUNK | EventType.REASONING_MESSAGE_CHUNK,
    agentId: string,
    delta: string,
  ): void {
    const messageId = this.#shownIds.get(type + agentId) ?? crypto.randomUUID();
    this.#shownIds.set(type + agentId, messageId);
    if (delta !== '') this.#thread.emit({ type, messageId, delta });
  }

  #startCall(agentId: string, tool: string, args: string): AgentCall {
    if (this.#calls.has(agentId)) throw reusedId(agentId);
    if (this.#calls.size >= MAX_CALLS) throw new Error(`Its reply passed ${MAX_CALLS} tool calls.`);
    const call = { id: crypto.randomUUID(), agentId, tool, args };
    this.#calls.set(agentId, call);
    return call;
  }

  #showCall(call: AgentCall): AgentCall {
    const toolCallId = call.id;
    this.#thread.emit(
      { type: EventType.TOOL_CALL_START, toolCallId, toolCallName: shorten(call.tool, 100), parentMessageId: this.#id },
      { type: EventType.TOOL_CALL_ARGS, toolCallId, delta: call.args || '{}' },
      { type: EventType.TOOL_CALL_END, toolCallId },
    );
    return call;
  }

  #showOwnResult(agentId: string, text: string): void {
    const { id = '' } = this.#calls.get(agentId) ?? {};
    if (this.#thread.history.openCalls.has(id)) this.#thread.showResult(id, text, { outcome: 'done', byAgent: true });
  }
}
