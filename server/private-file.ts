import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { z } from 'zod';

/** Reads one of the data folder's small JSON files, if it is there. */
export function readPrivateFile<T>(path: string, schema: z.ZodType<T>): T | undefined {
  if (!existsSync(path)) return undefined;
  const text = readFileSync(path, 'utf8');
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the secret in the file.
    throw new Error(`${path} is damaged or comes from a newer Sidescope. Update Sidescope, or delete that file.`);
  }
}

/** Replaces the file in one step, readable by its owner alone. */
export function writePrivateFile(path: string, content: object): void {
  const draft = `${path}.new`;
  writeFileSync(draft, `${JSON.stringify(content)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
