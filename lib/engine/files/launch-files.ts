import { z } from 'zod';
import { errorMessage } from '../../core/errors.ts';
import type { ImportReport } from '../../core/files-api.ts';
import type { FileKind } from '../../core/formats/sniff.ts';
import { counted } from '../../core/describe/budget.ts';
import { previewScopeImport } from '../../core/scope/import.ts';
import { within } from '../../core/waiting.ts';
import { openChannel } from '../../platform/hidden-page.ts';
import { LAUNCH_FILES_CHANNEL } from '../../protocol/launch.ts';
import { BY_TESTER } from '../engagements.ts';
import type { Engine } from '../engine.ts';
import { importFile, kindOf, readText } from './import-file.ts';

const ANSWER_MS = 30_000;
const SHOWN_RULES = 20;

export interface LaunchFile {
  path: string;
  file: File;
  kind: FileKind;
}

function blame(path: string): (cause: unknown) => never {
  return (cause) => {
    throw new Error(`--import ${path}: ${errorMessage(cause)}`, { cause });
  };
}

/** Asks the launcher's page for the files at these paths. */
export async function receiveFiles(paths: readonly string[]): Promise<LaunchFile[]> {
  if (paths.length === 0) return [];
  using channel = openChannel(LAUNCH_FILES_CHANNEL);
  const answer = new Promise((resolve) => channel.addEventListener('message', ({ data }) => resolve(data)));
  channel.postMessage('ready');
  const files = z.array(z.file()).safeParse(await within(ANSWER_MS, answer)).data;
  return Promise.all(
    paths.map(async (path, index) => {
      const file = files?.[index];
      if (!(file instanceof File)) return blame(path)('The browser did not hand the file over.');
      return { path, file, kind: await kindOf(file).catch(blame(path)) };
    }),
  );
}

function listed(rules: readonly string[]): string {
  const more = rules.length > SHOWN_RULES ? ` and ${rules.length - SHOWN_RULES} more` : '';
  return rules.slice(0, SHOWN_RULES).join(', ') + more;
}

/** Nobody sees a preview here, so a scope that would lose an exclusion is refused whole. */
async function importScope({ engagements }: Engine, file: File): Promise<ImportReport> {
  const { format, rules, skipped } = previewScopeImport(await readText(file));
  const [first] = skipped;
  if (rules.length === 0) {
    throw new Error('It is not HAR, Burp XML, OpenAPI, Postman or a saved engagement, and it holds no scope rule.');
  }
  if (first?.effect === 'exclude') {
    const mend = 'Mend it, or import the file in Settings, which shows a preview.';
    throw new Error(`No rule was added, because "${first.text}" may be an exclusion. ${first.reason} ${mend}`);
  }
  await engagements.addRules(rules, BY_TESTER);
  const added = Map.groupBy(rules, ({ effect }) => (effect === 'include' ? 'In scope' : 'Excluded'));
  const notes = [
    ...Array.from(added, ([label, group]) => `${label}: ${listed(group.map(({ text }) => text))}`),
    ...skipped.slice(0, SHOWN_RULES).map(({ text, reason }) => `Skipped "${text}": ${reason}`),
  ];
  const skips = skipped.length > 0 ? `, ${skipped.length} skipped` : '';
  return { summary: `${counted(rules.length, 'scope rule')} added (${format})${skips}`, notes, outOfScope: [] };
}

/** Imports the files of these kinds, and gives the lines of their reports. Plain text is taken for a scope. */
export async function importAll(engine: Engine, files: readonly LaunchFile[], ...kinds: FileKind[]): Promise<string[]> {
  const lines: string[] = [];
  for (const { path, file, kind } of files.filter((given) => kinds.includes(given.kind))) {
    const { summary, notes, outOfScope } = await (kind === 'text' ? importScope : importFile)(engine, file).catch(
      blame(path),
    );
    lines.push(`${file.name}: ${summary}`, ...notes.map((note) => `  ${note}`));
    if (outOfScope.length > 0) lines.push(`  Hidden from the agent until added with --scope: ${listed(outOfScope)}`);
  }
  return lines;
}
