import { z } from 'zod';
import type { ToolGroup } from './tool.ts';

const ruleChange = z.strictObject({
  rule: z.string().describe('host, *.host, host:port, URL prefix or CIDR'),
  exclude: z.boolean().optional().describe('An exclusion'),
});

export const scopeTools = {
  get_scope: {
    title: 'Get scope',
    description: 'Scope rules, rules of engagement, and hosts seen but not in scope.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['scope', 'engagement'],
    input: z.strictObject({}),
  },
  check_scope: {
    title: 'Check scope',
    description: 'Says whether a URL is in scope and which rule decides. Sends nothing.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['scope'],
    input: z.strictObject({ url: z.string() }),
  },
  add_to_scope: {
    title: 'Add to scope',
    description: 'Adds a scope rule. The tester must approve.',
    tier: 'locked',
    changes: 'adds',
    bucket: 'instant',
    needs: ['scopeEditor'],
    input: ruleChange,
  },
  remove_from_scope: {
    title: 'Remove from scope',
    description: 'Removes a scope rule. The tester must approve.',
    tier: 'locked',
    changes: 'sets',
    bucket: 'instant',
    needs: ['scope', 'scopeEditor'],
    input: ruleChange,
  },
} as const satisfies ToolGroup;
