import type { ToolGroup } from './tool.ts';

export type FuzzNeed = never;

export const fuzzTools = {} as const satisfies ToolGroup;
