import type { Job } from '../../tools/handler.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';

/** One running call, as its capabilities are bound to it. */
export interface Use {
  desk: Desk;
  warrant: Warrant;
  /** Only a background tool has one. */
  job?: Job;
}

export function jobOf({ job }: Use): Job {
  if (!job) throw new Error('Only a background tool has a job.');
  return job;
}

/** A capability is made only for a tool that needs it. */
export type Makers<Capabilities> = { [Name in keyof Capabilities]: () => Capabilities[Name] };
