import { z } from 'zod';
import { runUserCommand, type UserCommand } from '../auth/user-commands.ts';
import { openStorage } from '../store/open.ts';
import { makeDataDir, teamDatabaseUrl } from './places.ts';
import { findInstance, request } from './instance.ts';
import { print } from './terminal.ts';

const reply = z.object({ lines: z.array(z.string()) });

export async function users(command: UserCommand, dataDir: string): Promise<void> {
  for (const line of await carryOut(command, dataDir)) print(`${line}\n`);
}

async function carryOut(command: UserCommand, dataDir: string): Promise<string[]> {
  const databaseUrl = teamDatabaseUrl();
  if (databaseUrl === undefined) {
    const instance = await findInstance(dataDir).catch(() => undefined);
    if (instance) return reply.parse(await (await request(instance, '/api/v1/users', { json: command })).json()).lines;
    await makeDataDir(dataDir);
  }
  const { db } = await openStorage({ dataDir, databaseUrl });
  try {
    return await runUserCommand(db, command);
  } finally {
    await db.destroy();
  }
}
