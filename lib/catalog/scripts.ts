import { z } from 'zod';
import { scriptCode, scriptName } from '../core/scripts/stored.ts';
import { maxTokens, offset } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type ScriptNeed = 'sandbox' | 'scripts' | 'scriptEditor';

export const scriptTools = {
  run_script: {
    title: 'Run script',
    description:
      'Runs JavaScript in a sandbox. It has only: await tools.NAME({…}), giving text or throwing; ids(text), the ' +
      '#ids that start lines; args; log(…); return.',
    tier: 'locked',
    bucket: 'windowed',
    needs: ['sandbox'],
    input: z.strictObject({
      code: scriptCode.optional(),
      name: scriptName.optional().describe('A saved script, instead of code'),
      args: z.string().max(100_000).optional().describe('JSON'),
      max_tokens: maxTokens,
    }),
  },
  save_script: {
    title: 'Save script',
    description: 'Keeps a script for run_script, replacing yours of that name.',
    tier: 'allow',
    changes: 'sets',
    bucket: 'inline',
    needs: ['scriptEditor'],
    input: z.strictObject({ name: scriptName, code: scriptCode }),
  },
  list_scripts: {
    title: 'List scripts',
    description: 'Saved scripts. With name: its text.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['scripts'],
    input: z.strictObject({ name: scriptName.optional(), offset }),
  },
} as const satisfies ToolGroup;
