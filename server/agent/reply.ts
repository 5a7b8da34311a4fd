import type { AssistantModelMessage, FinishReason, ToolCallPart } from 'ai';
import { z } from 'zod';
import { newCallId } from '../hub/deliver.ts';
import type { ModelReply } from '../models/ask.ts';
import { ModelFailure } from '../models/failure.ts';
import type { PendingCall } from '../store/session-edit.ts';

export interface Reply {
  /** Absent if the model said nothing, which no provider accepts back. */
  message?: AssistantModelMessage;
  calls: PendingCall[];
}

const CUT_SHORT: Partial<Record<FinishReason, string>> = {
  length: "The reply reached the model's length limit.",
  'content-filter': "The provider's content filter ended the reply.",
  interrupted: "The model's stream was cut off.",
  error: 'The model could not finish its reply.',
};

const toolArguments = z.record(z.string(), z.unknown());

/** Gives each call an id of our own, in the history too, because a provider's ids can repeat. */
export function readReply({ parts, finishReason }: ModelReply, device: string): Reply {
  const cause = CUT_SHORT[finishReason];
  if (cause) throw new ModelFailure(`${cause} Send a message to carry on.`);

  const calls: PendingCall[] = [];
  const content = parts.map((part) => {
    if (part.type !== 'tool-call') return part;
    const call = { id: newCallId(), name: part.toolName, device, ...checkCall(part) };
    calls.push(call);
    return { ...part, toolCallId: call.id, input: call.args };
  });
  const spoke = calls.length > 0 || parts.some((part) => part.type === 'text' && part.text.trim());
  return { message: spoke ? { role: 'assistant', content } : undefined, calls };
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
