import { Serial } from '../core/waiting.ts';
import type { EditorTab, TabSummary } from '../core/workbench-api.ts';
import type { EngagementDb } from '../platform/storage/engagement-db.ts';
import type { State } from './state.ts';

/** Beyond this, an agent in a loop would bury the tester's own tabs. */
const MAX_AGENT_TABS = 50;

/** The request editor's tabs in one engagement. */
export class Drafts {
  readonly #db: EngagementDb;
  readonly #state: State;
  readonly #serial = new Serial();
  #lastId = 0;

  constructor(db: EngagementDb, state: State) {
    this.#db = db;
    this.#state = state;
  }

  list(): Promise<TabSummary[]> {
    return this.#serial.run(() => this.#list());
  }

  get(id: number): Promise<EditorTab> {
    return this.#serial.run(() => this.#require(id));
  }

  open(given: Omit<EditorTab, 'id' | 'history'>): Promise<EditorTab> {
    return this.#serial.run(async () => {
      const tabs = await this.#list();
      if (given.author === 'agent' && tabs.filter(({ author }) => author === 'agent').length >= MAX_AGENT_TABS)
        throw new Error(`${MAX_AGENT_TABS} drafts are open already. Ask the tester to close some.`);
      const tab = { ...given, id: ++this.#lastId, history: [] };
      await this.#db.write([{ store: 'tabs', put: tab }]);
      this.#announce();
      return tab;
    });
  }

  save(id: number, { name, request }: Partial<Pick<EditorTab, 'name' | 'request'>>): Promise<EditorTab> {
    return this.#serial.run(async () => {
      const tab = await this.#require(id);
      const put = { ...tab, name: name ?? tab.name, request: request ?? tab.request };
      await this.#db.write([{ store: 'tabs', put }]);
      return put;
    });
  }

  /** The tab may have been closed while its request was on the way. */
  recordSend(id: number, send: EditorTab['history'][number]): Promise<void> {
    return this.#serial.run(async () => {
      const tab = await this.#db.read.get('tabs', id);
      if (tab) await this.#db.write([{ store: 'tabs', put: { ...tab, history: [...tab.history, send] } }]);
      this.#announce();
    });
  }

  close(id: number): Promise<void> {
    return this.#serial.run(async () => {
      this.#lastId = Math.max(this.#lastId, id);
      await this.#db.write([{ store: 'tabs', delete: id }]);
      this.#announce();
    });
  }

  async #list(): Promise<TabSummary[]> {
    const tabs = await this.#db.read.getAll('tabs');
    this.#lastId = Math.max(this.#lastId, tabs.at(-1)?.id ?? 0);
    return tabs.map(({ id, name, author, request: { method, url } }) => ({ id, name, author, method, url }));
  }

  async #require(id: number): Promise<EditorTab> {
    const tab = await this.#db.read.get('tabs', id);
    if (!tab) throw new Error('That tab has been closed.');
    return tab;
  }

  #announce(): void {
    this.#state.raise('editorRevision');
  }
}
