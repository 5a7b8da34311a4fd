import { z } from 'zod';

export const mode = z.enum(['manual', 'smart', 'autonomous']);
export type Mode = z.infer<typeof mode>;

/**
 * What `sidescope start` hands to the worker, over the browser's own pipe and never through the server.
 * It calls `globalThis[LAUNCH_FUNCTION](options)` in the worker. The promise resolves once the worker is connected
 * to the server, the scope is set, the imports are searchable and the tabs are open and recording. It gives a
 * `launchReport`, or rejects with a message for the tester.
 */
export const launchOptions = z.object({
  serverUrl: z.url(),
  token: z.string(),
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  open: z.array(z.string()),
  /** Paths. The worker gets the files themselves by posting to `LAUNCH_FILES_CHANNEL`. */
  imports: z.array(z.string()).optional(),
  mode: mode.optional(),
  rate: z.number().positive().optional(),
  headless: z.boolean(),
});
export type LaunchOptions = z.infer<typeof launchOptions>;

export const LAUNCH_FUNCTION = 'sidescopeLaunch';
export const LAUNCH_FILES_CHANNEL = 'launch-files';

/** Lines for the tester, on what was imported. */
export const launchReport = z.array(z.string());
