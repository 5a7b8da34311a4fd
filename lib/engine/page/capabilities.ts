import type { PageCapabilities, PagePlanning } from '../../tools/page/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';

export function pageCapabilities(_: Use): Makers<PageCapabilities> {
  return {};
}

export function pagePlanning(_desk: Desk, _signal: AbortSignal): PagePlanning {
  return {};
}
