import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { startShop, type Shop } from './shop.ts';

const savedShop = z.object({ version: z.literal(1), port: z.number(), sessionKey: z.string() });
type SavedShop = z.infer<typeof savedShop>;

/** Starts the shop as this data folder last knew it, so that recorded traffic stays in scope and can be replayed. */
export async function resumeShop(dataDir: string): Promise<Shop> {
  const file = join(dataDir, 'demo.json');
  const saved = await readFile(file, 'utf8')
    .then((text) => savedShop.parse(JSON.parse(text)))
    .catch((): SavedShop => ({ version: 1, port: 0, sessionKey: randomUUID() }));
  const shop = await startShop(saved).catch(() => startShop({ ...saved, port: 0 }));
  await writeFile(file, JSON.stringify({ ...saved, port: Number(new URL(shop.origin).port) }), { mode: 0o600 });
  return shop;
}
