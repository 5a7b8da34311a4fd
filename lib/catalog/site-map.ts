import { z } from 'zod';
import { exchangeId, maxTokens, offset, trafficQuery } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export const siteMapTools = {
  get_site_map: {
    title: 'Get site map',
    description:
      'Routes such as /orders/{id} and GraphQL operations, with counts, statuses, a sample and whether tested.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['siteMap', 'traffic', 'secrets'],
    input: z.strictObject({
      match: z.string().optional().describe('Text in the route'),
      query: trafficQuery,
      show: z.enum(['all', 'untested', 'unvisited']).optional(),
      offset,
    }),
  },
  describe_endpoint: {
    title: 'Describe endpoint',
    description: "One route's parameters, response shape, statuses and samples. Give route or id.",
    tier: 'allow',
    bucket: 'inline',
    needs: ['siteMap', 'traffic', 'secrets'],
    input: z.strictObject({
      route: z.string().max(5000).optional().describe('GET /orders/{id}'),
      id: exchangeId.optional(),
      max_tokens: maxTokens,
    }),
  },
  add_to_site_map: {
    title: 'Add to site map',
    description: 'Lists an endpoint that has not been visited. Sends nothing.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'inline',
    needs: ['siteMapEditor', 'scope', 'secrets'],
    input: z.strictObject({
      method: z.string().optional(),
      url: z.string().max(2000).describe('May hold {placeholders}'),
      note: z.string().max(300).optional(),
    }),
  },
  import_api_definition: {
    title: 'Import API definition',
    description:
      'Adds the endpoints of an OpenAPI, Postman or GraphQL schema to the site map, from a recorded response or from text. Fetches nothing.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'windowed',
    needs: ['siteMapEditor', 'traffic', 'scope'],
    input: z.strictObject({
      id: exchangeId.optional(),
      text: z.string().optional(),
      base_url: z.string().max(1000).optional().describe('Replaces its server'),
    }),
  },
} as const satisfies ToolGroup;
