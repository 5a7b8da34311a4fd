import { z } from 'zod';
import { trafficQuery } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type ScanNeed = 'auditor' | 'scanConfigs' | 'scanConfigEditor';

const maxRequests = z.int().min(1).max(1_000_000).optional();

const auditOptions = {
  identity: z.string().optional(),
  state_changing: z.boolean().optional().describe('Also probe requests that write'),
  config: z.string().optional(),
  max_requests: maxRequests,
};

export const scanTools = {
  audit_requests: {
    title: 'Audit requests',
    description: 'Runs the active checks on one sample per route, with harmless markers, and drafts findings.',
    tier: 'gated',
    bucket: 'background',
    digested: true,
    needs: ['auditor'],
    input: z.strictObject({ query: trafficQuery, ids: z.array(z.int()).min(1).max(2000).optional(), ...auditOptions }),
  },
  crawl_and_audit: {
    title: 'Crawl and audit',
    description: 'Runs crawl, then audit_requests on what it finds.',
    tier: 'gated',
    bucket: 'background',
    digested: true,
    needs: ['auditor'],
    input: z.strictObject({ url: z.string(), ...auditOptions }),
  },
  list_scan_configs: {
    title: 'List scan configurations',
    description: 'Lists the saved choices of checks and limits.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['scanConfigs'],
    input: z.strictObject({}),
  },
  save_scan_config: {
    title: 'Save scan configuration',
    description: 'Saves a choice of active checks and limits under a name.',
    tier: 'allow',
    changes: 'sets',
    bucket: 'inline',
    needs: ['scanConfigEditor', 'engagement'],
    input: z.strictObject({
      name: z.string(),
      checks: z.array(z.string()).max(50).optional().describe('Ids from list_checks'),
      skip: z.array(z.string()).optional().describe('Parameter names'),
      max_pages: z.int().optional(),
      max_depth: z.int().optional(),
      max_requests: maxRequests,
    }),
  },
} as const satisfies ToolGroup;
