import { z } from 'zod';
import type { ToolGroup } from './tool.ts';

export const scanningTools = {
  scan_passive: {
    title: 'Scan passively',
    description:
      'Runs the checks over stored traffic and drafts findings. Sends nothing. Only imports and new checks need it.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'windowed',
    needs: ['checks', 'findings'],
    input: z.strictObject({ query: z.string().optional().describe('As in search_traffic') }),
  },
} as const satisfies ToolGroup;

export const checkTools = {
  list_checks: {
    title: 'List checks',
    description: 'Built-in and custom checks, and how to write one.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['checks'],
    input: z.strictObject({ offset: z.int().min(0).optional() }),
  },
  save_check: {
    title: 'Save check',
    description: 'Adds or replaces a custom passive check. The tester must approve.',
    tier: 'locked',
    changes: 'sets',
    bucket: 'inline',
    needs: ['checkEditor'],
    input: z.strictObject({ check: z.string().describe('JSON, as list_checks shows') }),
  },
  delete_check: {
    title: 'Delete check',
    description: 'Deletes a custom check. The tester must approve.',
    tier: 'locked',
    changes: 'sets',
    bucket: 'inline',
    needs: ['checkEditor'],
    input: z.strictObject({ id: z.string() }),
  },
} as const satisfies ToolGroup;
