import { z } from 'zod';
import { confidence, severity } from '../core/findings/finding.ts';
import { reportFormat } from '../protocol/report.ts';
import type { ToolGroup } from './tool.ts';

const findingId = z.string().describe('Such as F3');
const offset = z.int().min(0).optional();

const written = z.strictObject({
  title: z.string(),
  severity,
  evidence: z.array(z.int()).max(20).describe('Ids of exchanges that prove it'),
  description: z.string().optional(),
  confidence: confidence.optional(),
  cwe: z.int().min(1).optional(),
  cvss: z.string().optional().describe('Vector'),
  steps: z.array(z.string()).optional(),
  remedy: z.string().optional(),
  controls: z.array(z.int()).max(20).optional().describe('Ids that show the right behaviour'),
  highlights: z.array(z.string().min(1)).max(20).optional().describe('Telling text, copied from the evidence'),
});

export const findingTools = {
  list_findings: {
    title: 'List findings',
    description: 'Findings, worst first.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['findings'],
    input: z.strictObject({ offset }),
  },
  get_finding: {
    title: 'Get finding',
    description: 'One finding, with its places, evidence and retests.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['findings'],
    input: z.strictObject({ id: findingId }),
  },
  create_finding: {
    title: 'Create finding',
    description: 'Drafts a finding for the tester to confirm. One per cause.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'inline',
    needs: ['traffic', 'findingEditor'],
    input: written,
  },
  update_finding: {
    title: 'Update finding',
    description: 'Replaces the given fields of a draft.',
    tier: 'allow',
    changes: 'sets',
    bucket: 'inline',
    needs: ['traffic', 'findingEditor'],
    input: z.strictObject({ id: findingId, ...written.partial().shape }),
  },
  delete_finding: {
    title: 'Delete finding',
    description: 'Deletes a draft.',
    tier: 'allow',
    changes: 'sets',
    bucket: 'inline',
    needs: ['findingEditor'],
    input: z.strictObject({ id: findingId }),
  },
} as const satisfies ToolGroup;

export const reportTools = {
  generate_report: {
    title: 'Generate report',
    description: 'Builds a masked report for the tester to download.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'windowed',
    needs: ['reports'],
    input: z.strictObject({ format: reportFormat.optional(), confirmed_only: z.boolean().optional() }),
  },
} as const satisfies ToolGroup;

export const noteTools = {
  save_note: {
    title: 'Save note',
    description: 'Keeps something learnt about the target for later sessions.',
    tier: 'allow',
    changes: 'edits',
    bucket: 'inline',
    needs: ['notes'],
    input: z.strictObject({ text: z.string(), id: z.int().optional().describe('Of a note to rewrite') }),
  },
  list_notes: {
    title: 'List notes',
    description: "The engagement's notes, newest first.",
    tier: 'allow',
    bucket: 'inline',
    needs: ['notes'],
    input: z.strictObject({ offset, id: z.int().optional().describe('To read one in full') }),
  },
} as const satisfies ToolGroup;
