import type { z } from 'zod';
import type { Tier } from '../core/policy.ts';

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
