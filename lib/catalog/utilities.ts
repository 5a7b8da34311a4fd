import { z } from 'zod';
import { CODEC_STEPS } from '../core/codec-steps.ts';
import { trafficQuery } from './fields.ts';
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
  inspect_jwt: {
    title: 'Inspect JWT',
    description: 'Header and claims of a JWT, never its signature.',
    tier: 'allow',
    bucket: 'instant',
    needs: ['tokens'],
    input: z.strictObject({ token: z.string().max(100_000).describe('A JWT or a {{secret:N}} handle') }),
  },
  analyze_tokens: {
    title: 'Analyze tokens',
    description: 'Randomness of the tokens that recorded responses issued under one name. Statistics only.',
    tier: 'allow',
    bucket: 'windowed',
    needs: ['tokens'],
    input: z.strictObject({
      name: z.string().min(1).max(200).describe('Cookie, header or field'),
      query: trafficQuery,
    }),
  },
} as const satisfies ToolGroup;
