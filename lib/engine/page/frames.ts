import type { Protocol } from 'devtools-protocol';
import type { Scope } from '../../core/scope/scope.ts';
import { type DebugSession, sendCommand } from '../../platform/debugger.ts';
import { answered } from '../../platform/page/evaluate.ts';
import type { PageFrame } from './fenced-tab.ts';

const WORLD = 'sidescope';

export interface LiveFrame extends PageFrame {
  session: DebugSession;
  parentId?: string;
  /** Changes with each new document. */
  loaderId: string;
  /** Whether it is the outermost frame of its session. */
  isRoot: boolean;
}

export function flatten({ frame, childFrames = [] }: Protocol.Page.FrameTree): Protocol.Page.Frame[] {
  return [frame, ...childFrames.flatMap(flatten)];
}

/** The frames below `mainId`, or below the first session's own, that are in scope and inside no frame that is not. */
export async function framesInScope(
  sessions: readonly DebugSession[],
  scope: Scope,
  mainId?: string,
): Promise<LiveFrame[]> {
  const trees = await Promise.allSettled(
    sessions.map((session) => answered(sendCommand(session, 'Page.getFrameTree'))),
  );
  if (trees[0]?.status === 'rejected') throw trees[0].reason;
  const all = sessions.flatMap((session, index) => {
    const tree = trees[index];
    // A frame can go at any time, and its session with it.
    if (tree?.status !== 'fulfilled') return [];
    return flatten(tree.value.frameTree).map((frame, place) => ({ frame, session, isRoot: place === 0 }));
  });
  const children = Map.groupBy(all, ({ frame }) => frame.parentId);
  const visit = ({ frame, session, isRoot }: (typeof all)[number], isMain: boolean): LiveFrame[] => {
    const { id, parentId, loaderId, url, urlFragment = '' } = frame;
    const isParentsOwn = !isMain && /^(?:about:|blob:|data:|$)/.test(url);
    if (!isParentsOwn && !scope.includes(url)) return [];
    const below = (children.get(id) ?? []).flatMap((child) => visit(child, false));
    return [{ id, parentId, loaderId, url: url + urlFragment, isMain, isRoot, session }, ...below];
  };
  const main = all.find(({ frame }) => mainId === undefined || frame.id === mainId);
  return main ? visit(main, true) : [];
}

export async function isolatedWorld({ session, id }: LiveFrame): Promise<{ session: DebugSession; contextId: number }> {
  const world = await answered(sendCommand(session, 'Page.createIsolatedWorld', { frameId: id, worldName: WORLD }));
  return { session, contextId: world.executionContextId };
}

/** Where a frame's viewport starts in that of its session. */
export async function frameOffset({ session, id, isRoot }: LiveFrame): Promise<{ x: number; y: number }> {
  if (isRoot) return { x: 0, y: 0 };
  const { backendNodeId } = await answered(sendCommand(session, 'DOM.getFrameOwner', { frameId: id }));
  const { model } = await answered(sendCommand(session, 'DOM.getBoxModel', { backendNodeId }));
  const [x = 0, y = 0] = model.content;
  return { x, y };
}
