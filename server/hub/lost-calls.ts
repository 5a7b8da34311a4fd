/**
 * When a call's stream breaks, a client waits out its time-out and is left to guess, unless the stream has an event id.
 * Then it asks to resume, at whichever replica is left. The id names its request, so that one can say what is known.
 */
import { isJSONRPCRequest } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { Refusal } from '../refusal.ts';
import { CHECK_FIRST, errorResult } from './deliver.ts';

/** Clients of earlier revisions fail on an event with no data. */
const FIRST_REVISION = '2025-11-25';
const STREAM_TYPE = 'text/event-stream';
const LOST = `The connection to the agent server broke during the call, so the call is being cancelled. ${CHECK_FIRST}`;

const requestId = z.union([z.string(), z.number()]);

/** Starts the reply to a tool call with an event id. Any other reply stays as it is. */
export function markCall(request: Request, message: unknown, response: Response): Response {
  const { body, headers } = response;
  const isCall = isJSONRPCRequest(message) && message.method === 'tools/call';
  const mayResume = (request.headers.get('MCP-Protocol-Version') ?? '') >= FIRST_REVISION;
  if (!isCall || !mayResume || !body || !headers.get('Content-Type')?.startsWith(STREAM_TYPE)) return response;
  const mark = Buffer.from(`id: ${Buffer.from(JSON.stringify(message.id)).toString('base64url')}\ndata: \n\n`);
  return new Response(body.pipeThrough(new TransformStream({ start: (stream) => stream.enqueue(mark) })), response);
}

/** Answers a request to resume from an id of `markCall`'s. Nothing is run again. */
export function answerLostCall(eventId: string): Response {
  const result = { ...errorResult('unknown', LOST), resultType: 'complete' };
  const reply = JSON.stringify({ jsonrpc: '2.0', id: readMark(eventId), result });
  return new Response(`data: ${reply}\n\n`, { headers: { 'Content-Type': STREAM_TYPE } });
}

function readMark(eventId: string): z.infer<typeof requestId> {
  try {
    return requestId.parse(JSON.parse(Buffer.from(eventId, 'base64url').toString()));
  } catch {
    throw new Refusal(400, 'Last-Event-ID must be the id with which the reply to a tool call began.');
  }
}
