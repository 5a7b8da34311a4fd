import { toolSpec } from '../catalog/index.ts';

/** The server's own tools are not in the catalog, and go by their names. */
export function toolTitle(name: string): string {
  return toolSpec(name)?.title ?? name;
}
