import type { ChatItem, ChatUpdate, ToolItem } from '../core/chat.ts';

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
  /** The items of the sub-task that this call started. */
  nested?: Entry[];
}

/** In place, so that it costs only what has changed. Items before `from` keep their identity, and are not drawn again. */
export function applyUpdate(items: ChatItem[], update: ChatUpdate): ChatItem[] {
  items.length = Math.min(items.length, update.from);
  for (const item of update.items) items.push(item);
  return items;
}

/** The items from index `from` onwards, with the local ones that were run among them. */
export function interleave(items: readonly ChatItem[], locals: readonly LocalItem[], from = 0): Entry[] {
  const entries = items.slice(from).map((item) => ({ item, local: false }));
  for (const { position, item } of locals.toReversed()) {
    if (position >= from) entries.splice(Math.min(position, items.length) - from, 0, { item, local: true });
  }
  return entries;
}

/** Moves a sub-task's items under the call that started it. If that call is folded away, they stay where they are. */
export function nest(entries: readonly Entry[]): Entry[] {
  const top = new Map<string, Entry>();
  for (const entry of entries) {
    const parent = top.get(entry.item.parentId ?? '');
    if (parent) (parent.nested ??= []).push(entry);
    else top.set(entry.item.id, { ...entry });
  }
  return [...top.values()];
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
