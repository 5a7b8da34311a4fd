import { batch, signal } from '@preact/signals';
import { errorMessage } from '../core/errors.ts';
import type { EditorTab, TabRequest, WorkbenchApi } from '../core/workbench-api.ts';

type Tabs = Pick<WorkbenchApi, 'getTab' | 'saveTab' | 'sendTab'>;

/** One editor tab as it is being written. What is typed stays here until the worker has stored it. */
export class TabDraft {
  readonly tab = signal<EditorTab>();
  /** Goes up when the request is replaced by anything but typing. */
  readonly version = signal(0);
  readonly sending = signal(false);
  /** Why the last Send did not leave. */
  readonly refusal = signal<string>();
  readonly saveFailure = signal<string>();
  readonly #worker: Tabs;
  readonly #id: number;
  #edits = 0;
  #savedEdits = 0;
  #saving = false;

  constructor(worker: Tabs, id: number) {
    this.#worker = worker;
    this.#id = id;
  }

  /** Takes in what the worker holds, which another window may have changed, but never over unsaved typing. */
  async refresh(): Promise<void> {
    void this.save();
    const savedBefore = this.#savedEdits;
    const stored = await this.#worker.getTab(this.#id);
    const typed = this.tab.peek()?.request;
    const keepsTyped = typed !== undefined && (this.#edits !== savedBefore || isSame(typed, stored.request));
    batch(() => {
      this.tab.value = keepsTyped ? { ...stored, request: typed } : stored;
      if (!keepsTyped) this.version.value++;
    });
  }

  edit(changes: Partial<TabRequest>): void {
    const tab = this.tab.peek();
    if (tab === undefined) return;
    this.tab.value = { ...tab, request: { ...tab.request, ...changes } };
    this.#edits++;
    void this.save();
  }

  /** An edit that the text boxes do not show yet. */
  replace(changes: Partial<TabRequest>): void {
    batch(() => {
      this.edit(changes);
      this.version.value++;
    });
  }

  /** One save is under way at a time, unless the page is `leaving` and cannot wait for it. */
  async save(leaving = false): Promise<void> {
    if (this.#edits === this.#savedEdits || (this.#saving && !leaving)) return;
    this.#saving = true;
    try {
      while (this.#edits !== this.#savedEdits) {
        const edits = this.#edits;
        await this.#worker.saveTab(this.#id, { request: this.tab.peek()?.request });
        this.#savedEdits = edits;
      }
      this.saveFailure.value = undefined;
    } catch (error) {
      this.saveFailure.value = errorMessage(error);
    }
    this.#saving = false;
  }

  async send(): Promise<void> {
    const request = this.tab.peek()?.request;
    if (request === undefined || this.sending.peek()) return;
    this.sending.value = true;
    this.refusal.value = undefined;
    try {
      const sent = await this.#worker.sendTab(this.#id, request);
      if ('refusal' in sent) this.refusal.value = sent.refusal;
      await this.refresh();
    } catch (error) {
      this.refusal.value = errorMessage(error);
    }
    this.sending.value = false;
  }
}

function isSame(a: TabRequest, b: TabRequest): boolean {
  const texts = (['method', 'url', 'headers', 'notation'] as const).every((name) => a[name] === b[name]);
  return texts && a.body.length === b.body.length && a.body.every((byte, index) => byte === b.body[index]);
}
