import { z } from 'zod';

export const storedCallback = z.object({ id: z.string() });
export type StoredCallback = z.infer<typeof storedCallback>;
