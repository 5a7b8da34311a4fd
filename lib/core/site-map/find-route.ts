import { isPlaceholder, type Route } from './route.ts';
import { pathSegments, splitUrl } from './template.ts';

/** The routes that best fit `[METHOD] [origin]/path [operation]`, where the path is a template or a real one. */
export function findRoutes(routes: readonly Route[], text: string): Route[] {
  const [, method, address = '', operation = ''] = /^(?:([A-Za-z-]+) +)?(\S*) *([^]*)$/.exec(text.trim()) ?? [];
  const { origin, path } = splitUrl(address.replace(/^\{host\}/, ''));
  const wanted = pathSegments(path);
  const fitting = routes.filter(
    (route) =>
      (method?.toUpperCase() ?? route.method) === route.method &&
      (origin || route.origin) === route.origin &&
      route.operation.includes(operation) &&
      route.segments.length === wanted.length &&
      route.segments.every((segment, index) => segment === wanted[index] || isPlaceholder(segment)),
  );
  const fit = (route: Route): number =>
    2 * route.segments.filter((segment, index) => segment === wanted[index]).length +
    Number(route.operation === operation);
  const best = fitting.reduce((most, route) => Math.max(most, fit(route)), 0);
  return fitting.filter((route) => fit(route) === best);
}
