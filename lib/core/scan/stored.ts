import { z } from 'zod';

export const ACTIVE_CHECK_IDS = [
  'reflected-xss',
  'stored-xss',
  'dom-xss',
  'sql-injection',
  'nosql-injection',
  'template-injection',
  'command-injection',
  'path-traversal',
  'unchecked-redirect',
  'header-injection',
  'cors-trust',
  'jwt-unverified',
  'server-side-request',
] as const;
export const activeCheckId = z.enum(ACTIVE_CHECK_IDS);
export type ActiveCheckId = z.infer<typeof activeCheckId>;

/**
 * A named choice of checks and limits. What is absent has its default. It has no say on requests that change state,
 * so that it cannot switch them on behind an approval.
 */
export const scanConfig = z.object({
  name: z.string().trim().min(1, 'Give the configuration a name.').max(60),
  checks: z.array(activeCheckId).min(1, 'Choose at least one check.').optional(),
  /** Names of parameters, cookies and headers to leave alone. */
  skip: z.array(z.string().max(200)).max(200).optional(),
  maxPages: z.int().min(1).max(5000).optional(),
  maxDepth: z.int().min(0).max(50).optional(),
  maxRequests: z.int().min(1).max(1_000_000).optional(),
});
export type ScanConfig = z.infer<typeof scanConfig>;
