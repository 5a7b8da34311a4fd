import { z } from 'zod';
import type { ToolGroup } from './tool.ts';

export const hiddenTools = {
  get_session_context: {
    title: 'Get session context',
    description: "The server's first call in a run: scope, mode, identities and open tasks.",
    tier: 'allow',
    bucket: 'inline',
    needs: ['scope', 'engagement', 'identities', 'notes', 'tasks'],
    input: z.strictObject({}),
  },
} as const satisfies ToolGroup;
