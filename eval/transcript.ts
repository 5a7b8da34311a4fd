import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AGUIEvent } from '@ag-ui/core';
import type { Attempt } from './task.ts';

const indented = (text: string): string => text.replaceAll(/^/gm, '    ');

/** Writes NAME.txt to read, and NAME.json with the session's events. */
export function writeTranscript(
  folder: string,
  name: string,
  question: string,
  { calls, answer, received, findings, events }: Attempt & { events: AGUIEvent[] },
  faults: readonly string[],
): void {
  const sections = [
    ['Question', question],
    ...calls.map(({ name, args, result, outcome }) => [`${name}: ${outcome ?? 'unfinished'}`, `${args}\n\n${result}`]),
    ['Answer', answer],
    ['The shop received', received.map(({ method, url, user }) => `${method} ${url} (${user ?? 'nobody'})`).join('\n')],
    ['Findings', findings.map(({ id, title }) => `F${id} ${title}`).join('\n')],
    ['Verdict', faults.join('\n') || 'Passed.'],
  ];
  const text = sections.map(([heading, body]) => `${heading}\n${indented(body || '(none)')}\n`).join('\n');
  writeFileSync(join(folder, `${name}.txt`), text);
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(events, null, 2));
}
