import type { SiteNode, WorkbenchApi } from '../core/workbench-api.ts';

export const LEVEL_ROWS = 200;
const ROOT = '';
const OPEN_ORIGINS = 3;

/** How many children are shown under each key. 0 for a node that the tester closed. */
export type Unfolded = ReadonlyMap<string, number>;

export type TreeLine = { key: string; parent: string; depth: number } & (
  | { node: SiteNode; open: boolean }
  /** Stands for the children that are not shown yet. */
  | { node?: undefined; more: number }
);

/** The lines of the tree as it is unfolded. A few origins, and any only child, start open. */
export async function treeLines(
  level: WorkbenchApi['siteMapLevel'],
  query: string,
  unfolded: Unfolded,
  parent = ROOT,
  depth = 0,
): Promise<TreeLine[]> {
  const limit = unfolded.get(parent) ?? LEVEL_ROWS;
  const { total, rows } = await level(parent === ROOT ? undefined : parent, query, { offset: 0, limit });
  const branches = await Promise.all(
    rows.map(async (node): Promise<TreeLine[]> => {
      const open =
        node.kind !== 'route' && (unfolded.get(node.key) ?? Number(total <= (depth === 0 ? OPEN_ORIGINS : 1))) > 0;
      const below = open ? await treeLines(level, query, unfolded, node.key, depth + 1) : [];
      return [{ key: node.key, parent, depth, node, open }, ...below];
    }),
  );
  const more = total - rows.length;
  return [...branches.flat(), ...(more > 0 ? [{ key: `more ${parent}`, parent, depth, more }] : [])];
}
