import { mkdir } from 'node:fs/promises';

/** Only `serve` and `users` heed it, because a laptop may have the variable set for something else. */
export function teamDatabaseUrl(): string | undefined {
  return process.env.DATABASE_URL?.trim() || undefined;
}

export async function makeDataDir(dataDir: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new Error(`Cannot use ${dataDir} as the data folder (${error.message}). Give another --data-dir.`);
  });
}
