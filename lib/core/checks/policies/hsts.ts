import { isLoopback } from '../reading/hosts.ts';
import type { View } from '../reading/view.ts';

const IP_ADDRESS = /^\[|^[\d.]+$/;
/** Browsers insist on HTTPS for every name under these. */
const PRELOADED = /\.(?:app|bank|dev|foo|insurance|new|page)$/;

/** Browsers ignore the header over HTTP and for IP addresses. */
export function needsHsts(view: View): boolean {
  const { hostname } = view.url;
  return (
    view.isHttps && view.isDocument && !IP_ADDRESS.test(hostname) && !isLoopback(hostname) && !PRELOADED.test(hostname)
  );
}

/** In seconds. Only the first header counts, and one without an age is void. */
export function hstsAge(view: View): number | undefined {
  const age = /(?:^|;) {0,9}max-age {0,9}= {0,9}"?(\d+)/i.exec(view.header('strict-transport-security') ?? '')?.[1];
  return age === undefined ? undefined : Number(age);
}
