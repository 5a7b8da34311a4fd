import type { FilesApi } from '../../core/files-api.ts';
import { counted } from '../../core/describe/budget.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { Serial } from '../../core/waiting.ts';
import { bytesInUse } from '../../platform/storage/usage.ts';
import type { Engine } from '../engine.ts';
import type { Workspace } from '../workspace.ts';
import { takeDevtoolsEntries } from './devtools-entries.ts';
import { exportHar } from './export-har.ts';
import { importFile } from './import-file.ts';
import { logDone } from './logged.ts';
import { saveEngagement } from './save-engagement.ts';

/** Shared by every view, so that two that offer the same entries do not both store them. */
const devtools = new Serial();

/** Logged afterwards, because this is the way out of a full disk, on which nothing can be logged. */
async function prune(workspace: Workspace, query: string): Promise<number> {
  const { traffic, history } = workspace;
  const matches = await traffic.search(parseQuery(query));
  const pinned = workspace.findings.pinned();
  const ids = matches.filter((id) => !pinned.has(id));
  if (ids.length === 0) return 0;
  try {
    await traffic.remove(ids);
  } finally {
    history.publish();
    const erased = ids.filter((id) => traffic.summary(id) === undefined).length;
    await logDone(workspace, `Prune: ${query.trim() || 'all traffic'}`, `${counted(erased, 'exchange')} erased`);
  }
  return ids.length;
}

export function createFilesApi(engine: Engine): FilesApi {
  const { engagements, capture, state } = engine;
  return {
    importFile: (file) => importFile(engine, file),
    takeDevtoolsEntries: (entries) =>
      devtools.run(async () => {
        await capture.settled();
        return takeDevtoolsEntries(engagements.workspace, entries);
      }),
    exportHar: (query, masked) =>
      // A caller that leaves `masked` out gets the safe kind.
      engagements.transfer('Exporting HAR', (workspace, control) =>
        exportHar(workspace, query, masked ?? true, control),
      ),
    saveEngagement: () =>
      engagements.transfer('Saving the engagement', (workspace, control) => saveEngagement(engine, workspace, control)),
    cancelTransfer: () => engagements.cancelTransfer(),
    storageUse: async () => {
      const [trafficBytes, totalBytes] = await Promise.all([engagements.workspace.traffic.usage(), bytesInUse()]);
      return { trafficBytes, totalBytes };
    },
    prune: (query) => prune(engagements.workspace, query).finally(() => state.flush()),
  };
}
