import { describeTools } from '../../lib/engine/link/tool-list.ts';
import { scripted, serve } from './harness.ts';
import { connectPeer, listedAs, result } from './peer.ts';

/** A scripted model, a server, a browser's side of the wire, and a session that it has claimed. */
export async function setUp(script, tools?, env = {}) {
  const model = await scripted(script);
  const server = await serve({ env: { ...model.env, ...env } });
  const peer = await connectPeer(server, tools);
  const id = await server.create();
  await peer.claim(id);
  return { model, server, peer, id };
}

/** The extension's own tool list, with one handler for all. */
export function realTools(handler = (name, _args) => result(`${name} ran`)) {
  const definitions = describeTools(() => true);
  return Object.fromEntries(definitions.map((tool) => [tool.name, listedAs(tool, (args) => handler(tool.name, args))]));
}

/** A script that gives these replies in turn, and then says "Done." */
export const inTurn =
  (...replies) =>
  () =>
    replies.shift() ?? { text: 'Done.' };

export const call = (name, args = {}) => ({ toolCalls: [{ name, args }] });

export const offered = (request) => JSON.parse(request).tools.map((tool) => tool.function.name);
