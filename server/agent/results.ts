import { randomUUID } from 'node:crypto';
import { EventType } from '@ag-ui/core';
import type { ToolResultMetadata } from '../../lib/protocol/events.ts';
import { CHECK_FIRST, type CallResult } from '../hub/deliver.ts';
import type { PendingCall, ThreadEdit } from '../store/thread-edit.ts';

export interface Result extends CallResult {
  skill?: string;
}

export async function saveResult(
  thread: ThreadEdit,
  { id: toolCallId, name: toolName }: Pick<PendingCall, 'id' | 'name'>,
  { text, outcome, image, skill }: Result,
): Promise<void> {
  const output = { type: outcome === 'done' ? 'text' : 'error-text', value: text } as const;
  await thread.removeCall(toolCallId);
  await thread.addTurn({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] }, image);
  const metadata: ToolResultMetadata = { outcome, skill, image: image ? true : undefined };
  thread.emit({
    type: EventType.TOOL_CALL_RESULT,
    messageId: randomUUID(),
    toolCallId,
    role: 'tool',
    content: text,
    metadata,
  });
}

/** Answers the calls that are still pending when a thread ends. */
export async function abandonCalls(thread: ThreadEdit, stopped: boolean): Promise<void> {
  const text = `${stopped ? 'The tester stopped the run' : 'The run ended'} before this call answered. ${CHECK_FIRST}`;
  for (const call of await thread.pendingCalls()) {
    await saveResult(thread, call, { text, outcome: stopped ? 'cancelled' : 'unknown' });
  }
}
