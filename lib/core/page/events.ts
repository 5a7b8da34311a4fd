import type { Protocol } from 'devtools-protocol';

/** With real values. */
export interface PageEvent {
  kind: 'console' | 'error' | 'csp' | 'message' | 'dialog' | 'popup' | 'blocked';
  text: string;
  /** The page or frame in which it happened. */
  url: string;
}

function shown({ value, unserializableValue, description, preview }: Protocol.Runtime.RemoteObject): string {
  if (value !== undefined) return String(value);
  if (!preview || preview.subtype === 'error') return unserializableValue ?? description ?? 'undefined';
  // The browser cuts a long string in the middle, and what is left of a secret could not be masked.
  const parts = preview.properties.map(({ name, value = '' }) => [name, value.includes('…') ? '…' : value]);
  return JSON.stringify(Object.fromEntries(parts));
}

export function consoleEvent({ type, args }: Protocol.Runtime.ConsoleAPICalledEvent): Omit<PageEvent, 'url'> {
  return { kind: 'console', text: `${type}: ${args.map(shown).join(' ')}` };
}

export function errorEvent({ exception, text }: Protocol.Runtime.ExceptionDetails): Omit<PageEvent, 'url'> {
  return { kind: 'error', text: exception ? shown(exception).split('\n', 2).join('') : text };
}

/** The browser's own remarks. Those about requests are left out, since the traffic says it better. */
export function logEvent({ source, level, text }: Protocol.Log.LogEntry): Omit<PageEvent, 'url'> | undefined {
  if (source === 'network' || level === 'verbose') return undefined;
  return /Content.Security.Policy/i.test(text) ? { kind: 'csp', text } : { kind: 'console', text: `browser: ${text}` };
}
