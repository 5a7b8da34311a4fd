import { EventType, type AGUIEvent } from '@ag-ui/core';
import { EventSchemas } from '@ag-ui/core/schemas';
import { modelMessageSchema, type ModelMessage } from 'ai';
import { z } from 'zod';
import { customEvent } from '../../lib/protocol/events.ts';
import { putArchive, type SessionArchive } from '../../lib/protocol/sessions.ts';
import type { SessionRef } from '../store/session-ref.ts';
import type { SessionStore } from '../store/sessions.ts';
import { endRun } from './transitions.ts';

/** An archive comes from a file. A system turn would give orders, and a file part would make the server fetch a URL. */
function isPlainTalk({ role, content }: ModelMessage): boolean {
  if (typeof content === 'string') return role !== 'system';
  return content.every((part) =>
    part.type === 'tool-result'
      ? part.output.type === 'text' || part.output.type === 'error-text'
      : part.type === 'text' || part.type === 'reasoning' || part.type === 'tool-call',
  );
}

function endsOutsideRun(events: readonly AGUIEvent[]): boolean {
  const last = events.findLast(({ type }) => type.startsWith('RUN_'));
  return last?.type !== EventType.RUN_STARTED;
}

export const checkedArchive = putArchive.extend({
  events: z.array(EventSchemas).refine(endsOutsideRun, 'a run is still open'),
  turns: z.array(modelMessageSchema.refine(isPlainTalk, 'only text and tool calls can be restored')),
});

/** A run that is under way appears as if it had been stopped just now. The run itself carries on. */
export function archiveSession(sessions: SessionStore, ref: SessionRef): Promise<SessionArchive> {
  return sessions.rehearse(ref, async (session) => {
    const { title, archived, updated_at: updatedAt } = session.row;
    await endRun(session, { type: 'cancelled' });
    const events = [...(await session.storedEvents(0)), ...session.unsavedEvents()];
    const turns = await session.main.wholeHistory();
    return { version: 1, title, archived: archived === 1, updatedAt, events, turns };
  });
}

export function restoreSession(
  sessions: SessionStore,
  ref: SessionRef,
  { engagementId, title, archived, updatedAt, events, turns }: z.infer<typeof checkedArchive>,
): Promise<void> {
  return sessions.createFilled(ref, engagementId, async (session) => {
    for (const event of events) {
      const namesThread = event.type === EventType.RUN_STARTED || event.type === EventType.RUN_FINISHED;
      session.emit(namesThread ? { ...event, threadId: ref.sessionId } : event);
      const custom = event.type === EventType.CUSTOM ? customEvent.safeParse(event).data : undefined;
      if (custom?.name === 'sidescope.usage') session.state.usage = custom.value;
    }
    for (const turn of turns) await session.main.addTurn(turn);
    Object.assign(session.row, { title, archived: archived ? 1 : 0, updated_at: updatedAt });
  });
}
