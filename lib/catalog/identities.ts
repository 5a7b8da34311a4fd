import { z } from 'zod';
import { exchangeId, trafficQuery } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type IdentityNeed = 'identities' | 'identityEditor' | 'access';

const identityNames = z.array(z.string()).max(50).optional().describe('Default: all');

export const identityTools = {
  list_identities: {
    title: 'List identities',
    description: 'Lists the saved users with their roles and expiry, never their credentials.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['identities'],
    input: z.strictObject({}),
  },
  save_identity: {
    title: 'Save identity',
    description: 'Saves the user of an exchange or a tab (by default the active one) under a name, to replay as.',
    tier: 'gated',
    changes: 'edits',
    bucket: 'inline',
    needs: ['identities', 'identityEditor'],
    input: z.strictObject({
      name: z.string(),
      role: z.string().max(60).optional().describe('Such as customer or admin'),
      exchange_id: z.int().optional(),
      tab_id: z.int().optional(),
    }),
  },
  check_identity: {
    title: 'Check identity',
    description: 'Tells whether an identity is still signed in.',
    tier: 'gated',
    bucket: 'windowed',
    needs: ['access'],
    input: z.strictObject({
      name: z.string(),
      id: exchangeId.optional().describe('A read that needs a sign-in'),
    }),
  },
  compare_access: {
    title: 'Compare access',
    description: "Sends one request as each identity and as nobody, and tells who gets its owner's content.",
    tier: 'gated',
    bucket: 'windowed',
    needs: ['access'],
    input: z.strictObject({ id: exchangeId, identities: identityNames }),
  },
  run_access_matrix: {
    title: 'Run access matrix',
    description: 'Runs compare_access on one sample per route and user, as a task, and drafts findings.',
    tier: 'gated',
    bucket: 'background',
    digested: true,
    needs: ['access'],
    input: z.strictObject({
      query: trafficQuery,
      ids: z.array(z.int()).min(1).max(2000).optional().describe('Exchanges, in place of a query'),
      identities: identityNames,
      expect: z.array(z.string()).max(500).optional().describe('"NAME|ROLE|* allowed|denied /path" lines'),
      include_writes: z.boolean().optional(),
      max_requests: z.int().min(1).max(1_000_000).optional().describe('Pause after this many'),
    }),
  },
} as const satisfies ToolGroup;

export const retestTools = {
  retest_finding: {
    title: 'Retest finding',
    description:
      "Replays a finding's proof with fresh credentials beside a control: fixed, still present or inconclusive.",
    tier: 'gated',
    bucket: 'windowed',
    needs: ['access'],
    input: z.strictObject({ id: z.string().describe('Such as F3') }),
  },
} as const satisfies ToolGroup;
