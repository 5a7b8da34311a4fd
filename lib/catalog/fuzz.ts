import { z } from 'zod';
import { ENCODINGS, FUZZ_MODES, MAX_FUZZ_REQUESTS } from '../core/fuzz/stored.ts';
import { exchangeId, offset } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type FuzzNeed = 'payloadLists' | 'payloadListEditor' | 'fuzzer';

const MOST_POINTS = 50;

const values = z.array(z.string());

export const fuzzTools = {
  list_insertion_points: {
    title: 'List insertion points',
    description: "Lists a request's values that fuzz_request can change.",
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({ id: exchangeId, offset }),
  },
  list_payload_lists: {
    title: 'List payload lists',
    description: 'Lists the saved payload lists, or the values of one.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['payloadLists'],
    input: z.strictObject({ name: z.string().optional(), offset }),
  },
  save_payload_list: {
    title: 'Save payload list',
    description: 'Saves values or a range under a name.',
    tier: 'allow',
    changes: 'sets',
    bucket: 'inline',
    needs: ['payloadListEditor'],
    input: z.strictObject({
      name: z.string().trim().min(1).max(100),
      values: values.optional(),
      range: z.string().max(1000).optional(),
    }),
  },
  fuzz_request: {
    title: 'Fuzz request',
    description:
      'Resends a request with payloads at its insertion points, and clusters the responses. regex, json_path or selector extracts from each.',
    tier: 'gated',
    bucket: 'background',
    digested: true,
    needs: ['fuzzer'],
    input: z.strictObject({
      id: exchangeId,
      points: z.array(z.string()).min(1).max(MOST_POINTS).describe('Like query:q or path:2'),
      values: values.optional(),
      lists: z
        .array(z.string())
        .max(MOST_POINTS)
        .optional()
        .describe(
          'In place of values, one for all points or one each: a saved name, a range like 1-99 or A{001..500..5}, or lines',
        ),
      mode: z.enum(FUZZ_MODES).optional(),
      encode: z.array(z.enum(ENCODINGS)).max(4).optional(),
      raw: z.boolean().optional().describe("Skip the place's own encoding"),
      regex: z.string().optional(),
      json_path: z.string().optional(),
      selector: z.string().optional(),
      identity: z.string().optional(),
      max_requests: z.int().min(1).max(MAX_FUZZ_REQUESTS).optional(),
    }),
  },
} as const satisfies ToolGroup;
