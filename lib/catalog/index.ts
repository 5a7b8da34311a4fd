import type { z } from 'zod';
import { checkTools, scanningTools } from './checks.ts';
import { findingTools, noteTools, reportTools } from './findings.ts';
import { pageTools } from './page.ts';
import { crawlTools, scriptAnalysisTools } from './crawl.ts';
import { scanTools } from './scan.ts';
import { fuzzTools } from './fuzz.ts';
import { callbackTools } from './callbacks.ts';
import { scriptTools } from './scripts.ts';
import { hiddenTools } from './hidden.ts';
import { identityTools, retestTools } from './identities.ts';
import { requestTools } from './requests.ts';
import { scopeTools } from './scope.ts';
import { siteMapTools } from './site-map.ts';
import { taskTools } from './tasks.ts';
import type { ToolGroup, ToolSpec } from './tool.ts';
import { trafficTools } from './traffic.ts';
import { utilityTools } from './utilities.ts';

export const catalog = {
  ...scopeTools,
  ...trafficTools,
  ...siteMapTools,
  ...requestTools,
  ...identityTools,
  ...fuzzTools,
  ...scanningTools,
  ...crawlTools,
  ...scanTools,
  ...checkTools,
  ...callbackTools,
  ...findingTools,
  ...retestTools,
  ...reportTools,
  ...taskTools,
  ...pageTools,
  ...scriptAnalysisTools,
  ...scriptTools,
  ...utilityTools,
  ...noteTools,
  ...hiddenTools,
};

export type ToolName = keyof typeof catalog;
export type Args<N extends ToolName> = z.output<(typeof catalog)[N]['input']>;

export interface Tool extends ToolSpec {
  name: ToolName;
  group: string;
}

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(catalog, name);
}

const groups: Record<string, ToolGroup> = {
  Scope: scopeTools,
  Traffic: trafficTools,
  'Site map': siteMapTools,
  Requests: requestTools,
  Identities: identityTools,
  Fuzzing: fuzzTools,
  Scanning: { ...scanningTools, ...crawlTools, ...scanTools },
  Checks: checkTools,
  Callbacks: callbackTools,
  Findings: { ...findingTools, ...retestTools, ...reportTools },
  Tasks: taskTools,
  Page: { ...pageTools, ...scriptAnalysisTools },
  Scripts: scriptTools,
  Utilities: utilityTools,
  Notes: noteTools,
};

/** The tools that are shown in settings and listed over MCP, in order. */
export const listedTools: readonly Tool[] = Object.entries(groups).flatMap(([group, tools]) =>
  Object.keys(tools)
    .filter(isToolName)
    .map((name) => ({ name, group, ...catalog[name] })),
);

export function toolSpec(name: string): ToolSpec | undefined {
  return isToolName(name) ? catalog[name] : undefined;
}
