import { isReserved } from './generalize.ts';
import { ANY_ORIGIN, type Endpoint, isPlaceholder, pathOf, type Place } from './route.ts';
import { templateSegments } from './template.ts';

interface Branch {
  literals: Map<string, Branch>;
  /** By the extension that follows the placeholder, if any. */
  placeholders: Map<string, Branch>;
  endpoints: Endpoint[];
}

const newBranch = (): Branch => ({ literals: new Map(), placeholders: new Map(), endpoints: [] });
const extensionOf = (segment: string): string => /\.\w+$/.exec(segment)?.[0] ?? '';

function descend(branch: Branch | undefined, segments: readonly string[], depth: number): Endpoint[] | undefined {
  const segment = segments[depth];
  if (!branch || segment === undefined) return branch?.endpoints.length ? branch.endpoints : undefined;
  const literal = descend(branch.literals.get(segment), segments, depth + 1);
  // `/users/export` is likely a route that the definition leaves out, which is worth seeing.
  if (literal ?? (isReserved(segment) && depth === segments.length - 1)) return literal;
  const extension = extensionOf(segment);
  const typed = extension === '' ? undefined : descend(branch.placeholders.get(extension), segments, depth + 1);
  return typed ?? descend(branch.placeholders.get(''), segments, depth + 1);
}

/** Finds the declared path that a visited one belongs to. As in OpenAPI, a literal segment wins over a placeholder. */
export class DeclaredPaths {
  readonly #origins = new Map<string, Branch>();

  constructor(endpoints: readonly Endpoint[]) {
    for (const endpoint of endpoints) {
      let branch = childOf(this.#origins, endpoint.origin);
      // Visited paths come templated, so a literal such as `2024-01-01` is filed as they would spell it.
      const spelled = templateSegments(pathOf(endpoint));
      for (const [index, segment] of endpoint.segments.entries()) {
        branch = isPlaceholder(segment)
          ? childOf(branch.placeholders, extensionOf(segment))
          : childOf(branch.literals, spelled[index] ?? segment);
      }
      branch.endpoints.push(endpoint);
    }
  }

  /** Every endpoint on that path, whatever its method. */
  find({ origin, segments }: Place): Endpoint[] | undefined {
    return descend(this.#origins.get(origin), segments, 0) ?? descend(this.#origins.get(ANY_ORIGIN), segments, 0);
  }
}

function childOf(branches: Map<string, Branch>, key: string): Branch {
  const branch = branches.get(key) ?? newBranch();
  branches.set(key, branch);
  return branch;
}
