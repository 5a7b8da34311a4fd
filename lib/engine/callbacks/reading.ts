import type { CallbackDetail, CallbackRow } from '../../core/callbacks/api.ts';
import type { StoredCallback } from '../../core/callbacks/stored.ts';
import type { Query } from '../../core/query/query.ts';
import type { Workspace } from '../workspace.ts';

const CARRYING_FIELDS = ['url', 'header', 'req.body'] as const;

const lastActive = ({ interactions, createdAt }: StoredCallback): number => interactions.at(-1)?.at ?? createdAt;

function toRow({ id, url, label, createdAt, interactions }: StoredCallback): CallbackRow {
  return { id, url, label, createdAt, received: interactions.length };
}

export async function listCallbacks({ db }: Workspace): Promise<CallbackRow[]> {
  return (await db.read.getAll('callbacks'))
    .filter(({ bulk, interactions }) => !bulk || interactions.length > 0)
    .toSorted((a, b) => lastActive(b) - lastActive(a))
    .map(toRow);
}

/** Takes an id or a whole address. */
export async function requireCallback({ db }: Workspace, name: string): Promise<StoredCallback> {
  const id = (URL.parse(name)?.pathname.slice(1) ?? name).trim().toLowerCase();
  const found = await db.read.get('callbacks', id);
  if (found) return found;
  throw new Error('There is no such callback in this engagement. poll_callbacks with no id lists them.');
}

export async function callbackDetail(
  workspace: Workspace,
  name: string,
  signal?: AbortSignal,
): Promise<CallbackDetail> {
  const stored = await requireCallback(workspace, name);
  const needle = { literal: stored.id };
  const carrying: Query = { kind: 'or', parts: CARRYING_FIELDS.map((field) => ({ kind: 'text', field, needle })) };
  const query: Query = { kind: 'and', parts: [{ kind: 'since', time: stored.createdAt }, carrying] };
  // Real values are searched, since the address may stand where a credential would. Its id is nobody's guess.
  const ids = await workspace.traffic.search(query, { signal });
  return { ...toRow(stored), interactions: stored.interactions, carriers: Array.from(ids).toReversed() };
}
