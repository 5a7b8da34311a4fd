import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventType, type AGUIEvent } from '@ag-ui/core';
import { EventSchemas } from '@ag-ui/core/schemas';
import type { TaskInfo } from '../lib/core/task.ts';
import { customEvent } from '../lib/protocol/events.ts';
import { sessionDetail, type Limits } from '../lib/protocol/sessions.ts';
import { request } from '../server/cli/instance.ts';
import type { Rig } from './rig.ts';

const POLL_MS = 25;

export interface Allowance extends Limits {
  seconds: number;
}

export interface Conversation {
  events: AGUIEvent[];
  timedOut: boolean;
}

/** Asks one question in a new session, and waits until the agent and the tasks that it started have ended. */
export async function converse(rig: Rig, text: string, allowance: Allowance, stop: AbortSignal): Promise<Conversation> {
  const { server } = rig;
  const { seconds, ...limits } = allowance;
  const id = randomUUID();
  const path = `/api/v1/sessions/${id}`;
  await request(server, '/api/v1/sessions', { json: { id } });
  const headers = { Authorization: `Bearer ${server.token}` };
  const capped = await fetch(server.url + path, { method: 'PATCH', headers, body: JSON.stringify({ limits }) });
  if (!capped.ok) throw new Error(`The server refused the limits: ${await capped.text()}`);
  await request(server, `${path}/messages`, { json: { text } });

  const startedAt = Date.now();
  for (;;) {
    // A long run is polled less often, so that a local model has the processor.
    await sleep(Math.min(POLL_MS + (Date.now() - startedAt) / 20, 2000), undefined, { signal: stop });
    const detail = sessionDetail.parse(await (await request(server, path, {})).json());
    const events = detail.events.map((event) => EventSchemas.parse(event));
    const timedOut = Date.now() - startedAt > seconds * 1000;
    const isOver = !detail.running && (wasCut(events) || (await hasHeardOfAllTasks(rig, id, events)));
    if (!isOver && !timedOut) continue;
    await request(server, `${path}/stop`, { json: {} });
    return { events, timedOut: !isOver };
  }
}

/** Why the last run did not end by itself. */
export function wasCut(events: readonly AGUIEvent[]): string | undefined {
  const last = events.findLast(({ type }) => type === EventType.RUN_ERROR || type === EventType.RUN_FINISHED);
  if (last?.type === EventType.RUN_ERROR) return `The run failed: ${last.message}`;
  const isCapped = last?.type === EventType.RUN_FINISHED && last.outcome?.type === 'interrupt';
  return isCapped ? 'The run reached its limit of steps or tokens.' : undefined;
}

/** The end of a task wakes the agent with a notice, unless the agent was waiting for it with `get_task`. */
async function hasHeardOfAllTasks(rig: Rig, sessionId: string, events: readonly AGUIEvent[]): Promise<boolean> {
  const heard = events
    .flatMap((event) => {
      const custom = customEvent.safeParse(event).data;
      if (custom?.name === 'sidescope.user_message_persisted') return custom.value.text;
      return event.type === EventType.TOOL_CALL_RESULT && typeof event.content === 'string' ? event.content : [];
    })
    .join('\n');
  const isHeard = ({ id, state }: TaskInfo): boolean =>
    state === 'cancelled' || (state !== 'running' && new RegExp(`${state}, task_id: ${id}\\b`).test(heard));
  return (await rig.tasks()).filter((task) => task.sessionId === sessionId).every(isHeard);
}
