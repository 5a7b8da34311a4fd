import type { z } from 'zod';
import type { Tier } from '../core/policy.ts';
import type { IdentityNeed } from './identities.ts';

type Bucket = 'instant' | 'inline' | 'windowed' | 'background';

/** What a handler may touch. It receives these and nothing else. */
export type Need =
  | 'scope'
  | 'scopeEditor'
  | 'engagement'
  | 'traffic'
  | 'annotations'
  | 'siteMap'
  | 'siteMapEditor'
  | 'editor'
  | 'tokens'
  | 'secrets'
  | 'findings'
  | 'findingEditor'
  | 'checks'
  | 'checkEditor'
  | 'notes'
  | 'reports'
  | IdentityNeed
  | 'egress'
  | 'tasks'
  | 'job';

export interface ToolSpec {
  title: string;
  description: string;
  tier: Tier;
  bucket: Bucket;
  /** An `allow` tool only reads, unless this is set. */
  changes?: true;
  needs: readonly Need[];
  input: z.ZodObject;
}

export type ToolGroup = Record<string, ToolSpec>;
