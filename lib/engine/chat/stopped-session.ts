import type { EventSourceMessage } from 'eventsource-parser';
import { z } from 'zod';
import { parseEventId } from '../../protocol/events.ts';

const cancelledRun = z.object({ type: z.literal('RUN_FINISHED'), outcome: z.object({ type: z.literal('cancelled') }) });

/** The session whose run this event says was stopped, by whoever it was. */
export function stoppedSession({ id = '', data }: EventSourceMessage): string | undefined {
  return data.includes('"cancelled"') && cancelledRun.safeParse(JSON.parse(data)).success
    ? parseEventId(id)?.sessionId
    : undefined;
}
