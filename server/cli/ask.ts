import { EventType, type AGUIEvent } from '@ag-ui/core';
import { customEvent, toolResultMetadata, type CustomEvent } from '../../lib/protocol/events.ts';
import { sessionInfo } from '../../lib/protocol/sessions.ts';
import { findInstance, request } from './instance.ts';
import { sessionEvents } from './session-events.ts';
import { INTERRUPTED_STATUS, print, tell, watchForStop } from './terminal.ts';

const STOP_TIMEOUT_MS = 5000;
const SHOWN_ARGUMENT_CHARS = 200;

export async function ask(text: string, dataDir: string): Promise<void> {
  const instance = await findInstance(dataDir);
  const created = await request(instance, '/api/v1/sessions', { json: {} });
  const { id } = sessionInfo.parse(await created.json());
  const { signal } = watchForStop();
  try {
    // Not abortable: a Stop that overtook the message would find no run to end.
    await request(instance, `/api/v1/sessions/${id}/messages`, { json: { text } });
    await showRun(sessionEvents(instance, id, signal));
  } catch (error) {
    if (!signal.aborted) throw error;
    await request(instance, `/api/v1/sessions/${id}/stop`, { json: {}, signal: AbortSignal.timeout(STOP_TIMEOUT_MS) });
    tell('Stopped.');
    process.exitCode = INTERRUPTED_STATUS;
  }
}

/** Prints the answer to standard output and the tool calls to standard error, until the run ends. */
async function showRun(events: AsyncIterable<AGUIEvent>): Promise<void> {
  const calls = new Map<string, { name: string; input: string }>();
  const printed = new Set<string>();
  let midLine = false;
  const endLine = (): void => {
    if (midLine) print('\n');
    midLine = false;
  };
  using cleanup = new DisposableStack();
  cleanup.defer(endLine);

  for await (const event of events) {
    const call = 'toolCallId' in event ? calls.get(event.toolCallId ?? '') : undefined;
    // A sub-task's calls are shown indented. Its words are for the main agent, and no part of the answer.
    const indent = 'subagentRunId' in event && event.subagentRunId ? '  ' : '';
    if (indent && event.type.startsWith('TEXT_MESSAGE_')) continue;
    switch (event.type) {
      case EventType.TEXT_MESSAGE_CONTENT:
        print(event.delta);
        printed.add(event.messageId);
        midLine = !event.delta.endsWith('\n');
        break;
      case EventType.TEXT_MESSAGE_END:
        endLine();
        break;
      case EventType.TOOL_CALL_START:
        if (!indent) endLine();
        calls.set(event.toolCallId, { name: event.toolCallName, input: '' });
        break;
      case EventType.TOOL_CALL_ARGS:
        if (call) call.input += event.delta;
        break;
      case EventType.TOOL_CALL_END:
        tell(`${indent}> ${call?.name} ${call?.input.slice(0, SHOWN_ARGUMENT_CHARS)}`);
        break;
      case EventType.TOOL_CALL_RESULT:
        tell(`${indent}< ${call?.name}: ${toolResultMetadata.parse(event.metadata).outcome}`);
        break;
      case EventType.SUBAGENT_ERROR:
        tell(`A sub-task did not finish. ${event.message}`);
        break;
      case EventType.CUSTOM: {
        const remark = remarkOn(customEvent.safeParse(event).data, printed);
        if (remark) tell(indent + remark);
        break;
      }
      case EventType.RUN_ERROR:
        throw new Error(event.message);
      case EventType.RUN_FINISHED:
        if (event.outcome?.type === 'interrupt')
          throw new Error(`${event.outcome.interrupts[0]?.message} Do that in the side panel.`);
        return;
      default:
    }
  }
}

function remarkOn(event: CustomEvent | undefined, printed: ReadonlySet<string>): string | undefined {
  if (event?.name === 'sidescope.retrying') {
    return `${event.value.cause} Asking again in ${Math.ceil(event.value.waitMs / 1000)} s.`;
  }
  const withdrawn = event?.name === 'sidescope.message_discarded' && printed.has(event.value.messageId);
  return withdrawn ? 'That reply was cut off or malformed, and does not count.' : undefined;
}
