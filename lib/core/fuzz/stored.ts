import { z } from 'zod';

export const payloadList = z.object({ name: z.string() });
export type PayloadList = z.infer<typeof payloadList>;
