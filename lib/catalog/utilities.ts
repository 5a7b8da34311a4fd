import { z } from 'zod';
import { CODEC_STEPS } from '../core/codec-steps.ts';
import type { ToolGroup } from './tool.ts';

export const utilityTools = {
  encode_decode: {
    title: 'Encode or decode',
    description: 'Applies codec steps to text, in order.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['secrets'],
    input: z.strictObject({ input: z.string(), steps: z.array(z.enum(CODEC_STEPS)).min(1).max(20) }),
  },
  compute_hash: {
    title: 'Compute hash',
    description: 'Hex digest of text, or its HMAC.',
    tier: 'allow',
    bucket: 'instant',
    needs: [],
    input: z.strictObject({
      input: z.string(),
      algorithm: z.enum(['md5', 'sha1', 'sha256', 'sha384', 'sha512']).optional().describe('Default sha256'),
      hmac_key: z.string().optional(),
    }),
  },
} as const satisfies ToolGroup;
