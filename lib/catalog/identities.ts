import type { ToolGroup } from './tool.ts';

export type IdentityNeed = 'identities';

export const identityTools = {} as const satisfies ToolGroup;

export const retestTools = {} as const satisfies ToolGroup;
