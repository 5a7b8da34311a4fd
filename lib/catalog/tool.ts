import type { z } from 'zod';
import type { Tier } from '../core/policy.ts';
import type { PageNeed } from './page.ts';
import type { CrawlNeed } from './crawl.ts';
import type { ScanNeed } from './scan.ts';
import type { FuzzNeed } from './fuzz.ts';
import type { CallbackNeed } from './callbacks.ts';
import type { ScriptNeed } from './scripts.ts';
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
  | PageNeed
  | CrawlNeed
  | ScanNeed
  | FuzzNeed
  | CallbackNeed
  | ScriptNeed
  | 'egress'
  | 'tasks'
  | 'job';

export interface ToolSpec {
  title: string;
  description: string;
  tier: Tier;
  bucket: Bucket;
  /**
   * What it does to Sidescope's own data. One that `adds` loses nothing, and one that `sets` can be repeated to no
   * further effect. Without this, an `allow` tool only reads, and any other acts on the target.
   */
  changes?: 'adds' | 'sets' | 'edits';
  /** Its task's message says all that matters, so `get_task` lists its steps only when asked to. */
  digested?: true;
  needs: readonly Need[];
  input: z.ZodObject;
}

export type ToolGroup = Record<string, ToolSpec>;

export const onlyReads = ({ tier, changes }: ToolSpec): boolean => tier === 'allow' && !changes;
