import type { ToolGroup } from './tool.ts';

export type PageNeed = never;

export const pageTools = {} as const satisfies ToolGroup;
