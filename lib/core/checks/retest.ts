import { splitUrl, templateSegments } from '../site-map/template.ts';
import type { View } from './reading/view.ts';

const SIGN_IN = /\b(?:log|sign)[-_ ]?(?:in|on)\b/i;
const TROUBLE =
  /error|not found|denied|forbidden|unauthori[sz]ed|unavailable|maintenance|expired|blocked|just a moment/i;
const JSON_TROUBLE = /"(?:errors?"\s{0,9}:\s{0,9}(?:["{]|\[\s{0,40}[^\s\]])|(?:success|ok)"\s{0,9}:\s{0,9}false)/;

export function routeOf(url: string): string {
  return templateSegments(splitUrl(url).path).join('/');
}

function asksToSignIn({ outline }: View): boolean {
  return outline.hasPasswordField || SIGN_IN.test(outline.title);
}

function reportsTrouble({ kind, outline, content }: View): boolean {
  return kind === 'json' ? JSON_TROUBLE.test(content.text.slice(0, 300)) : TROUBLE.test(outline.title);
}

function unreadable({ response }: View): string | undefined {
  return response.body.incomplete === undefined ? undefined : 'The new response was not recorded whole.';
}

function turnedAway(original: View, fresh: View): string | undefined {
  return asksToSignIn(fresh) && !asksToSignIn(original) ? 'A sign-in page was served instead.' : undefined;
}

function otherStatus(original: View, fresh: View): string | undefined {
  const [before, now] = [original.response.status, fresh.response.status];
  return before === now ? undefined : `The status was ${before} and is now ${now}, so this is not the same page.`;
}

/** Why `fresh` is not the kind of page that `original` was, if it is not. */
export function otherPage(original: View, fresh: View): string | undefined {
  const reason = otherStatus(original, fresh) ?? unreadable(fresh) ?? turnedAway(original, fresh);
  if (reason) return reason;
  if (!fresh.hasAllHeaders) return "The new response did not come with the server's own headers.";
  if (fresh.kind !== original.kind) return 'Another type of content was served.';
  if (routeOf(fresh.header('location') ?? '') !== routeOf(original.header('location') ?? '')) {
    return 'The response now redirects to another page.';
  }
  if (fresh.response.body.bytes.length === 0 && original.response.body.bytes.length > 0 && fresh.succeeded) {
    return 'The new response is empty.';
  }
  return reportsTrouble(fresh) && !reportsTrouble(original) ? 'An error page was served instead.' : undefined;
}

/** For a thing that should not be served at all, so that taking it away is the mend. */
export function notWithdrawn(original: View, fresh: View): string | undefined {
  const { status } = fresh.response;
  // A refusal of someone who was signed in may only mean that the session has ended.
  const isRefused = (status === 401 || status === 403) && !original.hasCredentials;
  if (status === 404 || status === 410 || isRefused) return undefined;
  return otherStatus(original, fresh) ?? unreadable(fresh) ?? turnedAway(original, fresh);
}

/** For a leak in an error. The mend may well change the status, but the request must have reached the application. */
export function notHandled(original: View, fresh: View): string | undefined {
  const isHandled = fresh.succeeded || [400, 422, 500].includes(fresh.response.status);
  return (isHandled ? undefined : otherStatus(original, fresh)) ?? unreadable(fresh) ?? turnedAway(original, fresh);
}
