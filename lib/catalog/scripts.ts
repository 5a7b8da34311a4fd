import type { ToolGroup } from './tool.ts';

export type ScriptNeed = never;

export const scriptTools = {} as const satisfies ToolGroup;
