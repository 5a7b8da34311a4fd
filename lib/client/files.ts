import { signal } from '@preact/signals';
import { errorMessage } from '../core/errors.ts';
import type { ImportReport } from '../core/files-api.ts';
import { formatCount } from './format.ts';
import { showTab } from './navigation.ts';
import { announce } from './toast.ts';
import { saveFile } from './windows.ts';
import { engagementId, worker } from './worker.ts';

export type ImportOutcome = { fileName: string; engagementId: string } & ({ report: ImportReport } | { error: string });

/** Kept outside the view, which starts afresh when a saved engagement opens. */
export const importOutcomes = signal<readonly ImportOutcome[]>([]);

const waiting: File[] = [];

/** One after another, since the worker takes one transfer at a time. */
export async function importFiles(files: Iterable<File>): Promise<void> {
  showTab('Files');
  const underWay = waiting.length > 0;
  waiting.push(...files);
  if (underWay) return;
  importOutcomes.value = [];
  for (let file = waiting[0]; file !== undefined; file = waiting[0]) {
    const result = await worker.importFile(file).then(
      (report) => ({ report }),
      (error: unknown) => ({ error: errorMessage(error) }),
    );
    waiting.shift();
    importOutcomes.value = [
      ...importOutcomes.value,
      { fileName: file.name, engagementId: engagementId.value, ...result },
    ];
  }
}

/** Also drops the files that were waiting their turn. */
export function cancelTransfer(): Promise<void> {
  waiting.splice(1);
  return worker.cancelTransfer();
}

export async function exportHar(query: string, masked: boolean): Promise<void> {
  saveFile(masked ? 'masked.har' : 'unmasked.har', await worker.exportHar(query, masked));
}

export async function saveEngagement(): Promise<void> {
  saveFile('engagement.sidescope', await worker.saveEngagement());
}

export async function prune(query: string, matches: number): Promise<void> {
  const erased = await worker.prune(query);
  const kept = erased < matches ? ` Kept ${formatCount(matches - erased, 'exchange')} as evidence.` : '';
  announce(`Erased ${formatCount(erased, 'exchange')}.${kept}`);
}
