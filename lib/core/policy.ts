import type { Mode } from '../protocol/launch.ts';
import type { ToolSetting } from './engagement.ts';

export type Tier = 'allow' | 'gated' | 'locked';

export interface Situation {
  tier: Tier;
  mode: Mode;
  setting: ToolSetting | undefined;
  /** Something about this very call needs the tester, whatever the mode. */
  hasConcerns: boolean;
  /** It passes Smart mode's fixed rules. */
  routine: boolean;
}

/** Why a call may run without a card, in words for the audit log; `undefined` when it must ask. */
export function standingLeave({ tier, mode, setting, hasConcerns, routine }: Situation): string | undefined {
  if (tier === 'locked' || hasConcerns) return undefined;
  if (tier === 'allow') return mode === 'manual' && setting?.approval === 'ask' ? undefined : 'allowed by default';
  if (mode === 'autonomous') return 'autonomous mode';
  if (mode === 'smart') return routine ? 'smart mode' : undefined;
  return setting?.approval === 'act' ? 'set to Act' : undefined;
}
