import { z } from 'zod';
import { exchangeId, maxTokens, offset, trafficQuery } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export const trafficTools = {
  search_traffic: {
    title: 'Search traffic',
    description:
      'Searches recorded traffic, newest first. A plain word searches everywhere, and an empty query lists all. ' +
      'To narrow it, use these fields and no others: host: path: url: method: status: (404, 5xx, >=400) type: source: ' +
      'tag: since: header: body: req.body: res.body:. Values: word, "phrase" or ~"regex". - negates; OR works.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({
      query: z.string(),
      limit: z.int().min(1).max(1000).optional(),
      cursor: z.string().optional(),
    }),
  },
  summarize_traffic: {
    title: 'Summarize traffic',
    description: 'Counts recorded traffic by one trait.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic', 'siteMap'],
    input: z.strictObject({
      by: z.enum(['host', 'route', 'method', 'status', 'type', 'source', 'identity']).optional(),
      query: trafficQuery,
      offset,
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
    description: 'Reads one body: a range, or what match, json_path or selector finds.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({
      id: exchangeId,
      part: z.enum(['request', 'response']),
      offset: offset.describe('Characters, or results to skip'),
      length: z.int().min(1).max(200_000).optional(),
      match: z.string().min(1).max(1000).optional().describe('Text to find'),
      json_path: z.string().min(1).max(300).optional().describe('$.items[*].id'),
      selector: z.string().min(1).max(300).optional().describe('CSS'),
    }),
  },
  list_stream_messages: {
    title: 'List stream messages',
    description: 'WebSocket or event-stream messages of one exchange, oldest first.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({
      id: exchangeId,
      offset,
      limit: z.int().min(1).max(1000).optional(),
      match: z.string().min(1).max(1000).optional().describe('Text to find'),
      from: offset.describe('Read the message at offset from this character'),
    }),
  },
  compare_exchanges: {
    title: 'Compare exchanges',
    description: 'What differs between two exchanges, field by field. Dates, nonces and the like are set aside.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['traffic'],
    input: z.strictObject({ id: exchangeId, other_id: z.int(), max_tokens: maxTokens }),
  },
  annotate_exchange: {
    title: 'Annotate exchange',
    description: 'Adds a comment or tags to an exchange, or sets its status, for the tester to see.',
    tier: 'allow',
    changes: 'edits',
    bucket: 'inline',
    needs: ['annotations', 'traffic'],
    input: z.strictObject({
      id: exchangeId,
      comment: z.string().max(2000).optional(),
      tags: z.array(z.string().max(60)).max(20).optional(),
      remove_tags: z.array(z.string()).max(100).optional(),
      status: z.string().max(60).optional().describe('Such as todo or done'),
    }),
  },
} as const satisfies ToolGroup;
