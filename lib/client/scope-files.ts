import type { ScopePreview } from '../core/scope/import.ts';
import { saveFile } from './windows.ts';
import { state } from './worker.ts';

export type Skipped = readonly { text: string; reason: string }[];

const MAX_FILE_BYTES = 10_000_000;

export async function readScopeFile(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is over 10 MB. Export only the scope, or split the file.`);
  return file.text();
}

// The parsers behind these are large and seldom used, so they load on demand.

export async function previewImport(text: string): Promise<ScopePreview> {
  return (await import('../core/scope/import.ts')).previewScopeImport(text);
}

export async function exportAsList(): Promise<void> {
  const { exportScopeList } = await import('../core/scope/export.ts');
  saveFile('scope.txt', exportScopeList(state.engagement.scope));
}

/** Gives the rules that Burp's format cannot express. */
export async function exportForBurp(): Promise<Skipped> {
  const { exportBurpScope } = await import('../core/scope/export.ts');
  const { json, skipped } = exportBurpScope(state.engagement.scope);
  saveFile('burp-scope.json', json);
  return skipped;
}
