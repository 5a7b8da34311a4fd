import type { NewExchange } from '../exchange.ts';

/** The resource type of a request that an audit has put a value into. It is no sample of how the application is used. */
export const PROBE_TYPE = 'probe';

export function isProbe({ resourceType }: Pick<NewExchange, 'resourceType'>): boolean {
  return resourceType === PROBE_TYPE;
}
