import { type Hit, mark, markHeaders } from '../check.ts';
import type { View } from '../reading/view.ts';
import { otherPage } from '../retest.ts';

/** The origin that may read this response with the user's cookies. A preflight alone gives nobody anything to read. */
export function trustedOrigin(view: View): string | undefined {
  const isReadable = view.succeeded && view.request.method !== 'OPTIONS';
  if (!isReadable || view.header('access-control-allow-credentials') !== 'true') return undefined;
  return view.header('access-control-allow-origin');
}

/** It is less serious where the evidence shows only what anyone could fetch. */
export function corsHit(view: View): Hit {
  return {
    ...(view.sentSessionCookies.length === 0 && { severity: 'low', confidence: 'tentative' }),
    highlights: [
      ...markHeaders(view, 'access-control-allow-origin', 'access-control-allow-credentials'),
      ...mark('request.headers', view.requestHeader('origin')),
    ],
  };
}

export function corsDoubt(original: View, fresh: View): string | undefined {
  if (original.requestHeader('origin') !== fresh.requestHeader('origin')) return 'Another Origin header was sent.';
  return otherPage(original, fresh);
}
