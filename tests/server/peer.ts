import { McpServer } from '@modelcontextprotocol/server';
import * as wire from '../../lib/protocol/mcp.ts';
import { REPORT_METHOD, reportParams } from '../../lib/protocol/report.ts';
import { until } from './harness.ts';

export const result = (text, outcome = 'done') => ({
  content: [{ type: 'text', text }],
  isError: outcome !== 'done',
  _meta: { [wire.OUTCOME_META]: outcome },
});

export const never = () => new Promise(() => {});

/** A handler whose tool is listed with these fields. Any other is listed as one that only reads, in no group. */
export const listedAs = (definition, handler) => Object.assign((args) => handler(args), { definition });
export const changing = (handler) => listedAs({ annotations: { readOnlyHint: false } }, handler);

const mask = ({ texts }) => ({
  engagementId: 'acme',
  texts: texts.map((text) => text.replaceAll('hunter2', '{{secret:1}}')),
});

/** The browser's side of the wire. `tools` maps a name to its handler; `calls` lists all but the context calls. */
export async function connectPeer(client, tools = { echo: ({ text }) => result(`echo: ${text}`) }, onMask = mask) {
  const peer = { id: '', calls: [], contexts: [], released: [], reports: new Map(), received: [], listings: 0 };
  const { server } = new McpServer({ name: 'peer', version: '1' });
  server.registerCapabilities({ tools: { listChanged: true } });
  server.setRequestHandler('tools/list', () => {
    peer.listings++;
    const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
    const plain = { description: 'A tool.', inputSchema, annotations: { readOnlyHint: true } };
    return { tools: Object.entries(tools).map(([name, { definition }]) => ({ name, ...plain, ...definition })) };
  });
  server.setRequestHandler('tools/call', ({ params: { name, arguments: args, _meta: meta } }) => {
    const call = { name, args, ...wire.callMeta.parse(meta[wire.CALL_META]) };
    (name === wire.CONTEXT_TOOL ? peer.contexts : peer.calls).push(call);
    return name === wire.CONTEXT_TOOL ? result('Scope: shop.example.test') : tools[name](args);
  });
  server.setRequestHandler(wire.MASK_METHOD, { params: wire.maskParams }, onMask);
  server.setRequestHandler(REPORT_METHOD, { params: reportParams }, ({ id }) => {
    if (!peer.reports.has(id)) throw new Error('That report is gone.');
    return { text: peer.reports.get(id) };
  });

  const headers = () => ({ [wire.CONNECTION_HEADER]: peer.id, [wire.SESSION_HEADER]: wire.OUTSIDE_SESSION });
  const transport = {
    start: async () => {},
    close: async () => {},
    send: (message) => client.request('POST', '/api/v1/mcp', message, headers()).catch(() => {}),
  };
  await server.connect(transport);

  const stream = await client.stream('/api/v1/mcp', ({ event, data }) => {
    const body = wire.mcpStreamEvents[event].parse(JSON.parse(data));
    if (event === 'connection') peer.id = body.connectionId;
    if (event === 'released') peer.released.push(body.sessionId);
    if (event !== 'message') return;
    peer.received.push({ sessionId: body.sessionId, ...body.message });
    transport.onmessage(body.message);
  });
  await until(() => peer.received.some(({ method }) => method === 'notifications/initialized'));

  return Object.assign(peer, {
    ended: stream.ended,
    drop: stream.close,
    claim: (id, body = {}) => client.request('POST', `/api/v1/mcp/sessions/${id}/claim`, body, headers()),
    cancellations: () => peer.received.filter(({ method }) => method === 'notifications/cancelled'),
    announceTools: () => server.sendToolListChanged(),
  });
}
