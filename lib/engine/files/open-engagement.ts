import type { Engagement } from '../../core/engagement.ts';
import { errorMessage } from '../../core/errors.ts';
import type { Bytes } from '../../core/exchange.ts';
import type { ImportReport } from '../../core/files-api.ts';
import { fileChunks, linesOf } from '../../core/formats/file-chunks.ts';
import { DamagedFile } from '../../core/formats/reading.ts';
import { Admission } from '../../core/formats/saved-admission.ts';
import { readHead } from '../../core/formats/saved-lines.ts';
import { counted } from '../../core/describe/budget.ts';
import { arrivalsDb } from '../../platform/storage/arrivals-db.ts';
import { eraseStores } from '../engagements.ts';
import type { Engine } from '../engine.ts';
import { type Contents, loadEngagement } from './load-engagement.ts';
import { logDone } from './logged.ts';
import type { Control } from './transfers.ts';

const MAX_NAME_STEM = 180;

function freeName(saved: string, taken: readonly string[]): string {
  let name = saved;
  for (let copy = 2; taken.includes(name); copy++) name = `${saved.slice(0, MAX_NAME_STEM)} (${copy})`;
  return name;
}

async function discard({ chat }: Engine, engagementId: string): Promise<void> {
  await chat.forgetEngagement(engagementId);
  await eraseStores(engagementId);
  await (await arrivalsDb()).delete('opening', engagementId);
}

/** Erases what a worker that was ended in mid-file has left. It must be called before any file can be opened. */
export async function discardHalfOpened(engine: Engine): Promise<void> {
  const db = await arrivalsDb();
  for (const id of await db.getAllKeys('opening')) {
    const isListed = engine.state.current.engagements.some((engagement) => engagement.id === id);
    await (isListed ? db.delete('opening', id) : discard(engine, id));
  }
}

/** The engagement is not listed yet. If this fails, nothing is left of it. */
async function unpack(
  engine: Engine,
  lines: AsyncGenerator<Bytes>,
  admission: Admission,
  { signal }: Control,
): Promise<Contents & { engagement: Engagement }> {
  const settings = admission.settings(readHead((await lines.next()).value).engagement);
  const taken = engine.state.current.engagements.map(({ name }) => name);
  const engagement = { ...settings, name: freeName(settings.name, taken) };
  await (await arrivalsDb()).put('opening', { engagementId: engagement.id });
  try {
    return { engagement, ...(await loadEngagement(engagement.id, lines, admission, engine.chat.archives, signal)) };
  } catch (error) {
    await discard(engine, engagement.id);
    throw error;
  }
}

async function deliverConversations({ chat }: Engine): Promise<string[]> {
  try {
    await chat.archives.deliverAll();
    return [];
  } catch (error) {
    return [`Its conversations are kept in this browser until the agent server takes them. ${errorMessage(error)}`];
  }
}

export async function openEngagement(engine: Engine, file: File): Promise<ImportReport> {
  const { engagements } = engine;
  const admission = new Admission();
  const { engagement, exchanges, sessions, missingSessions } = await engagements
    .transfer(`Opening ${file.name}`, (_, control) =>
      unpack(engine, linesOf(fileChunks(file, control.onProgress)), admission, control),
    )
    .catch((cause: unknown) => {
      const why = cause instanceof DamagedFile ? `The file is damaged: ${cause.message}.` : errorMessage(cause);
      throw new Error(`${why} Nothing was opened.`, { cause });
    });
  try {
    await engagements.add(engagement);
  } catch (cause) {
    await discard(engine, engagement.id);
    throw new Error(`What the file holds cannot be used (${errorMessage(cause)}). Nothing was opened.`, { cause });
  }
  await (await arrivalsDb()).delete('opening', engagement.id);

  const summary = `Opened "${engagement.name}": ${counted(exchanges, 'exchange')}, ${counted(sessions, 'conversation')}`;
  const notes = [
    ...admission.notes,
    ...(missingSessions > 0
      ? [`It was saved without all or part of ${counted(missingSessions, 'conversation')}.`]
      : []),
    ...(sessions > 0 ? await deliverConversations(engine) : []),
  ];
  await logDone(engagements.workspace, `Open ${file.name}`, [`${summary}.`, ...notes].join(' '));
  return { summary, notes, outOfScope: [] };
}
