import { EventType, type AGUIEvent } from '@ag-ui/core';
import { headerValue } from '../lib/core/exchange.ts';
import { customEvent, toolResultMetadata } from '../lib/protocol/events.ts';
import { converse, wasCut, type Allowance } from './converse.ts';
import type { Rig } from './rig.ts';
import type { Stage } from './stage.ts';
import type { Attempt, Call } from './task.ts';

const ALL = { offset: 0, limit: 100_000 };

/** Puts the question to the agent, and gathers what happened from the server, the extension and the shop. */
export async function makeAttempt(
  rig: Rig,
  stage: Stage,
  question: string,
  allowance: Allowance,
  stop: AbortSignal,
): Promise<Attempt & { events: AGUIEvent[] }> {
  stage.shop.requests.length = 0;
  const { events, timedOut } = await converse(rig, question, allowance, stop);

  const [{ rows }, listed, notes] = await Promise.all([
    rig.ask('listTraffic', { query: '' }, ALL),
    rig.ask('listFindings'),
    rig.ask('listNotes'),
  ]);
  const exchanges = await Promise.all(rows.map(({ id }) => rig.ask('getExchange', id)));
  const own = listed.filter(({ author }) => author !== 'passive check');
  return {
    ...readEvents(events),
    received: stage.shop.requests.map(({ method, url, headers }) => {
      return { method, url, headers, user: stage.userOf(headers.cookie) };
    }),
    receivedElsewhere: stage.receivedElsewhere(),
    exchanges: exchanges.map((one) => ({ ...one, user: stage.userOf(headerValue(one.request.headers, 'cookie')) })),
    findings: await Promise.all(own.map(({ id }) => rig.ask('getFinding', id))),
    notes,
    cutShort: timedOut ? `The run took more than ${allowance.seconds} s.` : wasCut(events),
    events,
  };
}

function readEvents(events: readonly AGUIEvent[]): Pick<Attempt, 'answer' | 'calls' | 'steps' | 'tokens'> {
  const calls = new Map<string, Call>();
  const texts = new Map<string, string>();
  let used = { steps: 0, tokens: 0 };
  for (const event of events) {
    if (event.type === EventType.TEXT_MESSAGE_CONTENT && !event.subagentRunId) {
      texts.set(event.messageId, (texts.get(event.messageId) ?? '') + event.delta);
    }
    if (event.type === EventType.TOOL_CALL_START) {
      calls.set(event.toolCallId, { name: event.toolCallName, args: '', result: '' });
    }
    const call = 'toolCallId' in event ? calls.get(event.toolCallId ?? '') : undefined;
    if (call && event.type === EventType.TOOL_CALL_ARGS) call.args += event.delta;
    if (call && event.type === EventType.TOOL_CALL_RESULT && typeof event.content === 'string') {
      call.result = event.content;
      call.outcome = toolResultMetadata.parse(event.metadata).outcome;
    }
    const custom = customEvent.safeParse(event).data;
    if (custom?.name === 'sidescope.message_discarded') texts.delete(custom.value.messageId);
    if (custom?.name === 'sidescope.usage') {
      used = { steps: custom.value.spent.steps, tokens: custom.value.inputTokens + custom.value.outputTokens };
    }
  }
  return { answer: [...texts.values()].at(-1) ?? '', calls: [...calls.values()], ...used };
}
