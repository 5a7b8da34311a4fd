import type { SiteNode } from '../workbench-api.ts';
import { keyOf, type Route } from './route.ts';

/** A node before its route, if it is one, has been described. */
export interface Branch extends Omit<SiteNode, 'route'> {
  leaf?: Route;
}

/** A folder's key is its URL with a slash at the end. A route's starts with its method, so the two never meet. */
function folderKey({ origin, segments }: Route, depth: number): string {
  return [origin, ...segments.slice(0, depth), ''].join('/');
}

function isInside(route: Route, folder: string): boolean {
  return folder.startsWith(route.origin) && folderKey(route, route.segments.length - 1).startsWith(folder);
}

export function routesAt(routes: readonly Route[], key: string): Route[] {
  return routes.filter((route) => isInside(route, key) || (key.startsWith(`${route.method} `) && keyOf(route) === key));
}

function branchFor(route: Route, parent: string | undefined): Pick<Branch, 'key' | 'kind' | 'label' | 'leaf'> {
  if (parent === undefined) return { key: folderKey(route, 0), kind: 'origin', label: route.origin };
  const depth = parent.slice(route.origin.length).split('/').length - 2;
  const label = route.segments[depth] || '/';
  if (depth < route.segments.length - 1) return { key: folderKey(route, depth + 1), kind: 'folder', label };
  return { key: keyOf(route), kind: 'route', label: `${label} ${route.operation}`.trim(), leaf: route };
}

export function childrenOf(routes: readonly Route[], parent: string | undefined): Branch[] {
  const children = new Map<string, Branch>();
  for (const route of routes) {
    if (parent !== undefined && !isInside(route, parent)) continue;
    const named = branchFor(route, parent);
    const branch = children.get(named.key) ?? { ...named, exchanges: 0, routes: 0, tested: 0 };
    branch.exchanges += route.ids.length;
    branch.routes++;
    if (route.tests > 0) branch.tested++;
    children.set(branch.key, branch);
  }
  return [...children.values()];
}
