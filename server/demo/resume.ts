import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { readPrivateFile, writePrivateFile } from '../private-file.ts';
import { startShop, type Shop } from './shop.ts';

const savedShop = z.object({ version: z.literal(1), port: z.number(), sessionKey: z.string() });

/** Starts the shop as this data folder last knew it, so that recorded traffic stays in scope and can be replayed. */
export async function resumeShop(dataDir: string, agentPort?: number): Promise<Shop> {
  const file = join(dataDir, 'demo.json');
  const saved = readPrivateFile(file, savedShop) ?? { version: 1, port: 0, sessionKey: randomUUID() };
  const shop = await startShop({ ...saved, agentPort }).catch(() => startShop({ ...saved, agentPort, port: 0 }));
  writePrivateFile(file, { ...saved, port: Number(new URL(shop.origin).port) });
  return shop;
}
