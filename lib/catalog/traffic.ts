import { z } from 'zod';
import { exchangeId, maxTokens } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export const trafficTools = {
  search_traffic: {
    title: 'Search traffic',
    description:
      'Searches recorded traffic, newest first. Terms: host: path: url: method: status: (404, 5xx, >=400) type: ' +
      'source: header: body: req.body: res.body:. Values: word, "phrase" or ~"regex". A bare value searches ' +
      'everywhere; - negates; OR works; an empty query lists all.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({
      query: z.string(),
      limit: z.int().min(1).max(1000).optional(),
      cursor: z.string().optional(),
    }),
  },
  get_exchange: {
    title: 'Get exchange',
    description: 'Headers and body previews of one exchange.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({ id: exchangeId, max_tokens: maxTokens }),
  },
  read_body: {
    title: 'Read body',
    description: 'Reads a range of one body, or the text around each match.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({
      id: exchangeId,
      part: z.enum(['request', 'response']),
      offset: z.int().min(0).optional().describe('In characters'),
      length: z.int().min(1).max(200_000).optional(),
      match: z.string().min(1).optional().describe('Text to find'),
    }),
  },
} as const satisfies ToolGroup;
