import { batch, signal } from '@preact/signals';
import { requireExchange } from './citations.ts';
import {
  BLANK_FORM,
  changesIn,
  type FindingEdits,
  findingEdits,
  fromForm,
  toForm,
  withExchanges,
} from './finding-form.ts';
import { type FindingKey, openFinding } from './navigation.ts';
import { recall, remember } from './remembered.ts';
import { engagementId, worker } from './worker.ts';

/** Edits made in this window. They give way to the stored ones when another window changes those. */
const typed = signal<Record<string, FindingEdits | undefined>>({});
addEventListener('storage', ({ key }) => key?.includes('/finding/') && (typed.value = {}));

/** What has been typed and not saved. A finding is being edited for as long as it has these, even empty ones. */
export function editsOf(key: FindingKey): FindingEdits | undefined {
  const own = typed.value[`${engagementId.value}/${key}`];
  if (own !== undefined) return own;
  const stored = recall(`finding/${key}`);
  return stored === undefined ? undefined : findingEdits.safeParse(JSON.parse(stored)).data;
}

export function editFinding(key: FindingKey, changes: FindingEdits): void {
  keep(key, { ...editsOf(key), ...changes });
}

export function discardEdits(key: FindingKey): void {
  keep(key, undefined);
}

function keep(key: FindingKey, edits: FindingEdits | undefined): void {
  remember(`finding/${key}`, edits === undefined ? '' : JSON.stringify(edits));
  typed.value = { ...typed.value, [`${engagementId.value}/${key}`]: edits };
}

/** Opens the finding's form with these exchanges among its evidence. */
export async function citeIn(key: FindingKey, ids: readonly number[]): Promise<void> {
  const evidence = withExchanges(
    editsOf(key)?.evidence ?? (key === 'new' ? [] : toForm(await worker.getFinding(key)).evidence),
    ids,
  );
  await Promise.all(ids.map(requireExchange));
  editFinding(key, { evidence });
  openFinding(key);
}

export async function saveFinding(key: FindingKey): Promise<void> {
  const edits = editsOf(key) ?? {};
  let id = key;
  if (key === 'new') {
    const { evidence, ...text } = fromForm({ ...BLANK_FORM, ...edits });
    id = await worker.createFinding(text, evidence);
  } else await worker.updateFinding(key, changesIn(edits));
  batch(() => {
    discardEdits(key);
    openFinding(id);
  });
}
