import { z } from 'zod';
import { exchangeId, headerLines } from './fields.ts';
import type { ToolGroup } from './tool.ts';

const followRedirects = z.boolean().optional();

const binaryBody = z.base64().optional().describe('For a binary body');

const requestEdits = {
  identity: z.string().optional().describe('A saved identity, or "nobody"'),
  method: z.string().optional(),
  set_headers: headerLines.optional(),
  remove_headers: z.array(z.string()).max(200).optional(),
  body: z.string().optional(),
  find: z.string().min(1).optional().describe('Text in the path, query or body to swap for `replace`'),
  replace: z.string().optional(),
};

export const requestTools = {
  draft_request: {
    title: 'Draft request',
    description: "Puts a request in the tester's editor, unsent. Give a URL, or an exchange id and what should change.",
    tier: 'allow',
    changes: 'adds',
    bucket: 'instant',
    needs: ['editor'],
    input: z.strictObject({
      id: exchangeId.optional(),
      method: z.string().optional(),
      url: z.string().optional(),
      headers: headerLines.optional(),
      remove_headers: requestEdits.remove_headers,
      body: z.string().optional(),
      note: z.string().max(1000).optional(),
    }),
  },
  send_request: {
    title: 'Send request',
    description: 'Sends a new in-scope request, with no cookies unless given.',
    tier: 'gated',
    bucket: 'windowed',
    needs: ['egress'],
    input: z.strictObject({
      method: z.string(),
      url: z.string(),
      headers: headerLines.optional(),
      body: z.string().optional(),
      body_base64: binaryBody,
      follow_redirects: followRedirects,
    }),
  },
  replay_request: {
    title: 'Replay request',
    description: 'Resends a recorded request with its real credentials. Give only what should change.',
    tier: 'gated',
    bucket: 'windowed',
    needs: ['egress'],
    input: z.strictObject({
      id: exchangeId,
      url: z.string().optional().describe('New URL or path'),
      ...requestEdits,
      body_base64: binaryBody,
      follow_redirects: followRedirects,
    }),
  },
  replay_batch: {
    title: 'Replay batch',
    description: 'Resends every match of a search_traffic query with the same edits, as a background task.',
    tier: 'gated',
    bucket: 'background',
    needs: ['egress', 'job'],
    input: z.strictObject({
      query: z.string(),
      ...requestEdits,
      max_requests: z.int().min(1).max(1_000_000).optional().describe('Pause after this many'),
    }),
  },
} as const satisfies ToolGroup;
