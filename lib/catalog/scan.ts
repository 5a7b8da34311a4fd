import type { ToolGroup } from './tool.ts';

export type ScanNeed = never;

export const scanTools = {} as const satisfies ToolGroup;
