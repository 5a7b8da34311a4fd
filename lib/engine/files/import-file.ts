import { joinBytes } from '../../core/exchange.ts';
import type { ImportReport } from '../../core/files-api.ts';
import { readBurp } from '../../core/formats/burp-read.ts';
import { fileChunks } from '../../core/formats/file-chunks.ts';
import { readHar } from '../../core/formats/har-read.ts';
import { DamagedFile } from '../../core/formats/reading.ts';
import { type FileKind, sniff } from '../../core/formats/sniff.ts';
import { counted } from '../../core/describe/budget.ts';
import type { Engine } from '../engine.ts';
import type { Workspace } from '../workspace.ts';
import { importTraffic } from './import-traffic.ts';
import { logged } from './logged.ts';
import { openEngagement } from './open-engagement.ts';
import type { Control } from './transfers.ts';

const MAX_TEXT_BYTES = 64 * 1024 * 1024;
const FORMATS = 'Sidescope imports HAR, Burp "Save items" XML, OpenAPI, Postman and its own saved engagements.';

export function kindOf(file: File): Promise<FileKind> {
  return sniff(file).catch((cause: unknown) => {
    throw cause instanceof DamagedFile ? new Error(`Nothing was imported: ${cause.message}.`, { cause }) : cause;
  });
}

export async function readText(file: File): Promise<string> {
  const chunks = [];
  let size = 0;
  for await (const chunk of fileChunks(file)) {
    size += chunk.length;
    if (size > MAX_TEXT_BYTES) throw new Error(`Only traffic and saved engagements can pass 64 MiB. ${FORMATS}`);
    chunks.push(chunk.slice());
  }
  return new TextDecoder().decode(joinBytes(chunks));
}

async function importDefinition(workspace: Workspace, file: File, kind: FileKind): Promise<ImportReport> {
  const { added, notes } = await workspace.siteMap.importDefinition(await readText(file)).catch((cause: Error) => {
    throw kind === 'definition' ? cause : new Error(`${FORMATS} This is none of them. ${cause.message}`, { cause });
  });
  return { summary: `${counted(added, 'endpoint')} added to the site map`, notes, outOfScope: [] };
}

function importInto(workspace: Workspace, file: File, kind: FileKind, control: Control): Promise<ImportReport> {
  if (kind !== 'har' && kind !== 'burp') return importDefinition(workspace, file, kind);
  const chunks = fileChunks(file, control.onProgress);
  return importTraffic(workspace, kind === 'har' ? readHar(chunks) : readBurp(chunks), control.signal);
}

export async function importFile(engine: Engine, file: File): Promise<ImportReport> {
  const kind = await kindOf(file);
  if (kind === 'engagement') return openEngagement(engine, file);
  return engine.engagements.transfer(`Importing ${file.name}`, (workspace, control) =>
    logged(
      workspace,
      `Import ${file.name}`,
      () => importInto(workspace, file, kind, control),
      ({ summary }) => ({ outcome: control.signal.aborted ? 'cancelled' : 'done', result: summary }),
    ),
  );
}
