import { z } from 'zod';

export const scanConfig = z.object({ name: z.string() });
export type ScanConfig = z.infer<typeof scanConfig>;
