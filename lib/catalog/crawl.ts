import type { ToolGroup } from './tool.ts';

export type CrawlNeed = never;

export const crawlTools = {} as const satisfies ToolGroup;

export const scriptAnalysisTools = {} as const satisfies ToolGroup;
