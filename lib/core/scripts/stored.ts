import { z } from 'zod';

export const savedScript = z.object({ name: z.string() });
export type SavedScript = z.infer<typeof savedScript>;
