import type { z } from 'zod';

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

/** A guard said no. It is reported as "denied", where any other error is "failed". */
export class Denied extends Error {}

/** Nothing can be sent just now, but might be later. A task pauses on this, where a plain denial skips one step. */
export class NotNow extends Denied {}

export class Expired extends Error {}

/** The reason with which a call or a task is aborted. */
export class Cancelled extends Error {}

/** Whether an error ends the whole job, where any other ends one step. */
export function haltsJob(error: unknown): error is NotNow | Cancelled {
  return error instanceof NotNow || error instanceof Cancelled;
}

/** Parses what a person typed, and fails with a sentence rather than with a dump of issues. */
export function parseOrExplain<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const sentences = parsed.error.issues.map(({ path, message }) =>
    message.endsWith('.') ? message : `${String(path.at(-1) ?? 'Input')}: ${message}.`,
  );
  throw new Error(sentences.join(' '));
}
