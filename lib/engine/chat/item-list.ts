import type { ChatItem, ChatItemContent } from '../../core/chat.ts';

/** A conversation's items, each found by its id without a search. `onChange` is told the first index that changed. */
export class ItemList {
  readonly items: ChatItem[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #onChange: (from: number) => void;
  #added = 0;

  constructor(onChange: (from: number) => void) {
    this.#onChange = onChange;
  }

  get(id: string): ChatItem | undefined {
    return this.items[this.#indexes.get(id) ?? -1];
  }

  put(item: ChatItem): void {
    const index = this.#indexes.get(item.id) ?? this.items.length;
    this.#indexes.set(item.id, index);
    this.items[index] = item;
    this.#onChange(index);
  }

  /** For an item whose event has no id. */
  add(content: ChatItemContent): void {
    this.put({ id: `${content.kind}:${this.#added++}`, ...content });
  }

  /** Removes `count` items, starting with this one. */
  remove(id: string, count: number): void {
    const index = this.#indexes.get(id);
    if (index === undefined) return;
    for (const removed of this.items.splice(index, count)) this.#indexes.delete(removed.id);
    for (const [offset, later] of this.items.slice(index).entries()) this.#indexes.set(later.id, index + offset);
    this.#onChange(index);
  }

  /** Reports a change that is in no item. */
  touch(): void {
    this.#onChange(this.items.length);
  }
}
