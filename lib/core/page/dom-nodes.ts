import type { Protocol } from 'devtools-protocol';

/** What the accessibility tree leaves out about an element. */
export interface DomNode {
  id: number;
  tag: string;
  attributes: ReadonlyMap<string, string>;
  /** It has a click handler of its own, and is not a mere container. */
  isClickable: boolean;
  /** For a form, their names. Their values are never read. */
  hiddenFields: string[];
}

export interface DomDocument {
  title: string;
  baseUrl: string;
  nodes: Map<number, DomNode>;
}

/** Frameworks listen for every click on one of the outer elements. */
const MOST_INSIDE_CLICKABLE = 30;

export function readDocument(
  { documents, strings }: Protocol.DOMSnapshot.CaptureSnapshotResponse,
  frameId: string,
): DomDocument | undefined {
  const found = documents.find((document) => strings[document.frameId] === frameId);
  if (!found) return undefined;
  const { backendNodeId = [], nodeName = [], parentIndex = [], attributes = [], isClickable } = found.nodes;
  const text = (index = -1): string => strings[index] ?? '';
  const clickable = new Set(isClickable?.index);
  // A parent comes before its children.
  const inside = backendNodeId.map(() => 0);
  for (let index = inside.length - 1; index > 0; index--) {
    const parent = parentIndex[index] ?? 0;
    inside[parent] = (inside[parent] ?? 0) + (inside[index] ?? 0) + 1;
  }

  const nodes = new Map<number, DomNode>();
  const forms: (DomNode | undefined)[] = [];
  for (const [index, id] of backendNodeId.entries()) {
    const tag = text(nodeName[index]).toLowerCase();
    const pairs = attributes[index] ?? [];
    const own = new Map(pairs.flatMap((name, at) => (at % 2 === 0 ? [[text(name), text(pairs[at + 1])]] : [])));
    const isSmall = (inside[index] ?? 0) <= MOST_INSIDE_CLICKABLE && !/^(?:html|body|label|#.*)$/.test(tag);
    const node: DomNode = { id, tag, attributes: own, isClickable: isSmall && clickable.has(index), hiddenFields: [] };
    nodes.set(id, node);
    forms[index] = tag === 'form' ? node : forms[parentIndex[index] ?? -1];
    if (tag === 'input' && own.get('type')?.toLowerCase() === 'hidden')
      forms[index]?.hiddenFields.push(own.get('name') ?? '');
  }
  return { title: text(found.title), baseUrl: text(found.baseURL), nodes };
}
