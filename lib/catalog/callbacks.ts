import { z } from 'zod';
import { maxTokens, offset } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type CallbackNeed = 'callbacks' | 'callbackMaker';

export const callbackTools = {
  create_callback: {
    title: 'Create callback',
    description: "A unique URL on the tester's HTTP listener. Put it in a request to see if the target fetches it.",
    tier: 'gated',
    changes: 'adds',
    bucket: 'inline',
    needs: ['callbackMaker'],
    input: z.strictObject({ label: z.string().trim().max(200).optional().describe('What it is for') }),
  },
  poll_callbacks: {
    title: 'Poll callbacks',
    description: 'Lists callback URLs. With id: the requests that one received, and the exchanges that carried it.',
    tier: 'allow',
    bucket: 'windowed',
    needs: ['callbacks'],
    input: z.strictObject({
      id: z.string().max(2000).optional(),
      wait_seconds: z.number().min(0).max(600).optional().describe('For a request past offset'),
      offset,
      max_tokens: maxTokens,
    }),
  },
} as const satisfies ToolGroup;
