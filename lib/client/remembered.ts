import { reportFailure } from './toast.ts';
import { engagementId } from './worker.ts';

/** Keys are `v1/ENGAGEMENT/NAME`. */
const VERSION = 'v1';

function keyFor(name: string): string {
  return `${VERSION}/${engagementId.peek()}/${name}`;
}

export function recall(name: string): string | undefined {
  return localStorage.getItem(keyFor(name)) ?? undefined;
}

/** Empty text forgets. */
export function remember(name: string, text: string): void {
  try {
    if (text === '') localStorage.removeItem(keyFor(name));
    else localStorage.setItem(keyFor(name), text);
  } catch {
    reportFailure('This text is too long to keep as a draft. It will be gone if you close the panel.');
  }
}

/** A draft may hold a client's data, so it goes with its engagement. */
export function forgetEngagement(id: string): void {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(`${VERSION}/${id}/`)) localStorage.removeItem(key);
  }
}
