import type { Lens } from '../../core/lens.ts';
import { readDocument } from '../../core/page/dom-nodes.ts';
import { outlineOf } from '../../core/page/outline.ts';
import { sendCommand } from '../../platform/debugger.ts';
import { countElements } from '../../platform/page/element-scripts.ts';
import { answered, evaluate } from '../../platform/page/evaluate.ts';
import type { Snapshot } from '../../tools/page/needs.ts';
import { isolatedWorld, type LiveFrame } from './frames.ts';
import type { Refs } from './refs.ts';

const MOST_ELEMENTS = 30_000;
const MOST_FRAMES = 20;

/** `frames` start with the page's own. Without `refs`, the outline names no elements. */
export async function takeSnapshot(
  frames: readonly [LiveFrame, ...LiveFrame[]],
  lens: Lens,
  refs?: Refs,
): Promise<Snapshot> {
  const read = frames.slice(0, MOST_FRAMES);

  async function framesIn(parent: LiveFrame): Promise<Map<number, string[]>> {
    const children = read.filter(({ parentId }) => parentId === parent.id);
    const outlined = await Promise.allSettled(
      children.map(async (child): Promise<[number, string[]]> => {
        const owner = await answered(sendCommand(parent.session, 'DOM.getFrameOwner', { frameId: child.id }));
        return [owner.backendNodeId, (await outline(child)).lines];
      }),
    );
    // A frame that could not be read says so in the outline.
    return new Map(outlined.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
  }

  async function outline(frame: LiveFrame): Promise<Snapshot> {
    const { session, id: frameId, loaderId } = frame;
    const count = await evaluate(await isolatedWorld(frame), countElements);
    if (count > MOST_ELEMENTS)
      throw new Error(`The page has ${count} elements, and at most ${MOST_ELEMENTS} are outlined. Use read_body.`);
    const [{ nodes: tree }, dom, inner] = await Promise.all([
      answered(sendCommand(session, 'Accessibility.getFullAXTree', { frameId })),
      answered(sendCommand(session, 'DOMSnapshot.captureSnapshot', { computedStyles: [] })),
      framesIn(frame),
    ]);
    const document = readDocument(dom, frameId);
    if (!document) throw new Error('The page changed while it was read. Try again.');
    const lines = outlineOf({
      ...document,
      tree,
      lens,
      refOf: (nodeId, label) => refs?.name({ frameId, loaderId, nodeId }, label),
      holdsSecret: (nodeId) => refs?.holdsSecret({ frameId, loaderId, nodeId }) ?? false,
      inside: (nodeId) => inner.get(nodeId),
    });
    return { url: lens.url(frame.url), title: lens.text(document.title), lines };
  }

  return outline(frames[0]);
}
