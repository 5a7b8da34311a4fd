import type { Tool } from '@modelcontextprotocol/client';
import type { AssistantModelMessage, ToolCallPart } from 'ai';
import { z } from 'zod';
import { newCallId } from '../hub/deliver.ts';
import type { ReplyPart } from '../models/ask.ts';
import type { PendingCall } from '../store/thread-edit.ts';
import { textOf } from './context/turn-text.ts';
import { SMALL_WINDOW } from '../models/traits.ts';
import { isOwnTool } from './own-tools.ts';
import { readAnnouncedCall, readWrittenCalls } from './written-calls.ts';

export interface Reply {
  /** Absent if the model said nothing, which no provider accepts back. */
  message?: AssistantModelMessage;
  calls: PendingCall[];
  /** Its calls were written as text, so what was streamed is not what is kept. */
  rewritten: boolean;
  /** What is kept of it is whole, even if the rest was cut off. */
  whole: boolean;
}

interface Origin {
  device: string;
  catalog: readonly Tool[];
  mayWriteCalls: boolean;
  window: number;
}

const toolArguments = z.record(z.string(), z.unknown());

/** Gives each call an id of our own, in the history too, because a provider's ids can repeat. */
export function readReply(given: ReplyPart[], { device, catalog, mayWriteCalls, window }: Origin): Reply {
  const listed = (name: string): Tool | undefined => catalog.find((tool) => tool.name === name);
  const changesNothing = (name: string): boolean => isOwnTool(name) || listed(name)?.annotations?.readOnlyHint === true;
  const text = textOf({ role: 'assistant', content: given });
  const written =
    mayWriteCalls && !given.some(({ type }) => type === 'tool-call')
      ? (readWrittenCalls(text, (name) => isOwnTool(name) || listed(name) !== undefined) ??
        (window <= SMALL_WINDOW ? readAnnouncedCall(text, changesNothing) : undefined))
      : undefined;

  const parts = written ?? given;
  const kept = mayWriteCalls && window <= SMALL_WINDOW ? withFirstCallOnly(parts) : parts;
  const calls: PendingCall[] = [];
  const content = kept.map((part) => {
    if (part.type !== 'tool-call') return part;
    const name = part.toolName;
    const polls = listed(name)?.inputSchema.properties?.wait_seconds !== undefined;
    const call = { id: newCallId(), name, device, independent: changesNothing(name), polls, ...checkCall(part) };
    calls.push(call);
    return { ...part, toolCallId: call.id, input: call.args };
  });
  const spoke = calls.length > 0 || text.trim() !== '';
  const rewritten = written !== undefined;
  const whole = rewritten || kept.length < parts.length;
  return { message: spoke ? { role: 'assistant', content } : undefined, calls, rewritten, whole };
}

/** A small model goes on calling with ids that it has made up, and not every server can be told to stop it. */
function withFirstCallOnly(parts: ReplyPart[]): ReplyPart[] {
  const first = parts.find(({ type }) => type === 'tool-call');
  return parts.filter((part) => part.type !== 'tool-call' || part === first);
}

/** The browser judges, and logs, the tool's name and arguments. This catches only what cannot be sent to it. */
function checkCall({ toolName, input }: ToolCallPart): Pick<PendingCall, 'args' | 'fault'> {
  const args = toolArguments.safeParse(input).data;
  if (args) return { args };
  const sent = (typeof input === 'string' ? input : JSON.stringify(input)).slice(0, 200).toWellFormed();
  return {
    args: {},
    fault: `Nothing ran. Call ${toolName} again with one valid JSON object as arguments, not: ${sent}`,
  };
}
