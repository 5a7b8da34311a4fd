import { writeHar } from '../../core/formats/har-write.ts';
import { counted } from '../../core/describe/budget.ts';
import { writeBlob } from '../../core/formats/write-blob.ts';
import { parseQuery } from '../../core/query/parse.ts';
import manifest from '../../../package.json' with { type: 'json' };
import type { Workspace } from '../workspace.ts';
import { logged } from './logged.ts';
import { exchangesOf, messagesOf } from './read-traffic.ts';
import type { Control } from './transfers.ts';

export async function exportHar(workspace: Workspace, query: string, masked: boolean, control: Control): Promise<Blob> {
  const { traffic, secrets } = workspace;
  const ids = await traffic.search(parseQuery(query), { signal: control.signal });
  const har = writeHar({
    exchanges: exchangesOf(traffic, ids, control),
    messagesOf: (id) => messagesOf(traffic, id, control.signal),
    lens: masked ? secrets.lens : undefined,
    version: manifest.version,
  });
  return logged(
    workspace,
    `Export as ${masked ? 'masked' : 'unmasked'} HAR: ${query.trim() || 'all traffic'}`,
    () => writeBlob(har, 'application/json'),
    () => ({ result: counted(ids.length, 'exchange') }),
  );
}
