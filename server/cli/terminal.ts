import { once } from 'node:events';

/** Everything that can move the cursor, start an escape sequence or reorder a line; tabs and line feeds stay. */
const CONTROL_CHARACTERS = /[[\p{Cc}\u202a-\u202e\u2066-\u2069]--[\t\n]]/gv;

/** Writes to standard output. The text may come from a model or a target, so it gets no hold on the terminal. */
export function print(text: string): void {
  process.stdout.write(text.replace(CONTROL_CHARACTERS, ''));
}

/** Writes a line for the person, rather than for a script, to standard error. */
export function tell(line: string): void {
  process.stderr.write(`${line.replace(CONTROL_CHARACTERS, '')}\n`);
}

/** Aborts when the process is asked to end. The listeners stay, because npm repeats a Ctrl+C that we also got. */
export function watchForStop(): { signal: AbortSignal; requested: Promise<void> } {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return { signal: controller.signal, requested: once(controller.signal, 'abort').then(() => {}) };
}

/** The shell's convention for a command that Ctrl+C cut short. */
export const INTERRUPTED_STATUS = 130;
