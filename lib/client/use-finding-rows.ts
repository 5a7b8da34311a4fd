import { computed } from '@preact/signals';
import type { FindingRow } from '../core/findings/findings-api.ts';
import { type Loaded, useLoad } from './use-load.ts';
import { connection, engagementId, state, worker } from './worker.ts';

/** The list and every citation share one call for each revision. */
const latestRows = computed(() => ({
  asOf: [connection.generation.value, engagementId.value, state.findingsRevision],
  rows: worker.listFindings(),
}));

export function useFindingRows(): Loaded<FindingRow[]> {
  return useLoad(() => latestRows.peek().rows, [state.findingsRevision]);
}
