import { z } from 'zod';
import { SCRIPT_LIMITS } from './limits.ts';

export const scriptName = z.string().trim().min(1).max(80);
export const scriptCode = z.string().max(SCRIPT_LIMITS.codeChars);

const script = z.object({
  name: scriptName,
  code: scriptCode,
  /** Who changed it last. */
  author: z.enum(['agent', 'mcp', 'tester']),
  /** The tester wrote all of it, or has vouched for it. Only then does running it by hand spare its calls their cards. */
  trusted: z.boolean(),
  updatedAt: z.number().min(0).max(8.64e15),
});
export type SavedScript = z.infer<typeof script>;

/** As a saved engagement gives it. That may come from anyone, so it cannot vouch for a script. */
export const savedScript = script.transform((saved) => ({ ...saved, trusted: false }));
