import type { ChatItem, ChatUpdate } from '../core/chat.ts';

export type ToolItem = Extract<ChatItem, { kind: 'tool' }>;

/** The result of a slash command. It lives in this view alone, and the model never sees it. */
export interface LocalItem {
  sessionId: string;
  /** How many of the session's items came before it. */
  position: number;
  item: ToolItem;
}

export interface Entry {
  item: ChatItem;
  local: boolean;
}

/** Items before `from` keep their identity, which is what spares them from rendering again. */
export function applyUpdate(items: readonly ChatItem[], update: ChatUpdate): ChatItem[] {
  return [...items.slice(0, update.from), ...update.items];
}

export function interleave(items: readonly ChatItem[], locals: readonly LocalItem[]): Entry[] {
  const entries = items.map((item) => ({ item, local: false }));
  for (const { position, item } of locals.toReversed()) {
    entries.splice(Math.min(position, items.length), 0, { item, local: true });
  }
  return entries;
}

/** A call's arguments on one line. They may be partial JSON while they stream. */
export function briefArguments(json: string): string {
  try {
    return Object.entries(JSON.parse(json))
      .map(([name, value]) =>
        name === 'id' ? `#${String(value)}` : typeof value === 'string' ? value : JSON.stringify(value),
      )
      .join(' ')
      .slice(0, 200);
  } catch {
    return '';
  }
}
