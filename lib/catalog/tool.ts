import type { z } from 'zod';

export type Tier = 'allow' | 'gated' | 'locked';
export type Bucket = 'instant' | 'inline' | 'windowed' | 'background';

/** What a handler may touch. It receives these and nothing else. */
export type Need = 'scope' | 'scopeEditor' | 'engagement' | 'traffic' | 'egress' | 'tasks' | 'job';

export interface ToolSpec {
  title: string;
  description: string;
  tier: Tier;
  bucket: Bucket;
  needs: readonly Need[];
  input: z.ZodObject;
}

export type ToolGroup = Record<string, ToolSpec>;
