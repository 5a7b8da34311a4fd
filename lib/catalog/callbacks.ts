import type { ToolGroup } from './tool.ts';

export type CallbackNeed = never;

export const callbackTools = {} as const satisfies ToolGroup;
