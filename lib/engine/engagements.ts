import type { Author } from '../core/audit.ts';
import { listenerUrls } from '../core/callbacks/listener-urls.ts';
import { type Engagement, engagement as engagementSchema, newEngagement, type ScopeRule } from '../core/engagement.ts';
import { Cancelled, parseOrExplain } from '../core/errors.ts';
import { normalizeRule } from '../core/scope/rule.ts';
import { Serial } from '../core/waiting.ts';
import { deleteEngagementDb } from '../platform/storage/engagement-db.ts';
import type { ProfileDb } from '../platform/storage/profile-db.ts';
import { deleteTrafficStore } from '../platform/traffic/open.ts';
import { Desk, type DeskHooks } from './desk.ts';
import { type Control, Transfers } from './files/transfers.ts';
import type { Reporting } from './problems.ts';
import { Workspace } from './workspace.ts';

const FIRST_NAME = 'My engagement';
export const BY_TESTER: Author = { actor: 'tester' };

export interface EngagementHooks extends DeskHooks {
  /** The agent server's address and an outside agent's, which are never in scope. */
  agentUrls(): string[];
  /** Ends whatever still works on the engagement that is being left. */
  leave(reason: Cancelled): Promise<void>;
}

const ruleKey = ({ effect, text }: ScopeRule): string => `${effect} ${text}`;

function describeChange(before: Engagement, changes: Partial<Engagement>): string {
  if (!changes.scope) return JSON.stringify(changes);
  const [old, fresh] = [new Set(before.scope.map(ruleKey)), new Set(changes.scope.map(ruleKey))];
  return JSON.stringify({ scope: { added: [...fresh.difference(old)], removed: [...old.difference(fresh)] } });
}

export async function activeEngagement(db: ProfileDb): Promise<Engagement> {
  const id = await db.get('active', 'engagement');
  const stored = (id && (await db.get('engagements', id))) || (await db.getAll('engagements'))[0];
  if (stored) return stored;
  const first = newEngagement(FIRST_NAME, '');
  await db.put('engagements', first);
  return first;
}

export async function eraseStores(engagementId: string): Promise<void> {
  await deleteTrafficStore(engagementId);
  await deleteEngagementDb(engagementId);
}

/** The list of engagements, which one is open, and the only way to change its settings. */
export class Engagements {
  readonly #db: ProfileDb;
  readonly #reporting: Reporting;
  readonly #hooks: EngagementHooks;
  readonly #serial = new Serial();
  readonly #transfers: Transfers;
  #desk: Desk | undefined;

  constructor(db: ProfileDb, reporting: Reporting, hooks: EngagementHooks) {
    this.#db = db;
    this.#reporting = reporting;
    this.#hooks = hooks;
    this.#transfers = new Transfers(reporting.state);
  }

  get desk(): Desk {
    if (!this.#desk) throw new Error('No engagement is open yet.');
    return this.#desk;
  }

  get workspace(): Workspace {
    return this.desk.workspace;
  }

  open(engagement: Engagement): Promise<void> {
    return this.#serial.run(() => this.#enter(engagement));
  }

  async create(name: string, authorisation: string): Promise<void> {
    await this.add(newEngagement(name, authorisation));
  }

  /** Lists an engagement and opens it. One that cannot be opened is not listed. */
  async add(engagement: Engagement): Promise<void> {
    await this.#db.add('engagements', engagement);
    try {
      await this.open(engagement);
    } catch (error) {
      await this.delete(engagement.id);
      throw error;
    }
  }

  /** Runs an import, an export or a save on the open engagement. Leaving that engagement cancels it. */
  transfer<Result>(label: string, work: (workspace: Workspace, control: Control) => Promise<Result>): Promise<Result> {
    return this.#transfers.run(label, (control) => work(this.workspace, control));
  }

  cancelTransfer(): Promise<void> {
    return this.#transfers.cancel();
  }

  switchTo(id: string): Promise<void> {
    return this.#serial.run(async () => {
      const engagement = await this.#db.get('engagements', id);
      if (!engagement) throw new Error('That engagement no longer exists.');
      await this.#enter(engagement);
    });
  }

  delete(id: string): Promise<void> {
    return this.#serial.run(async () => {
      if (id === this.workspace.engagement.id) {
        const other = (await this.#db.getAll('engagements')).find((engagement) => engagement.id !== id);
        const next = other ?? newEngagement(FIRST_NAME, '');
        await this.#db.put('engagements', next);
        await this.#enter(next);
      }
      // The record goes last, so that a deletion that is cut off can be seen and repeated.
      await eraseStores(id);
      await this.#db.delete('engagements', id);
      await this.#publishList();
    });
  }

  update(change: (current: Engagement) => Partial<Engagement>, author: Author): Promise<void> {
    return this.#serial.run(async () => {
      const { engagement: before, audit, secrets } = this.workspace;
      const changes = change(before);
      const after = parseOrExplain(engagementSchema, { ...before, ...changes, id: before.id });
      if (JSON.stringify(after) === JSON.stringify(before)) return;
      await this.#db.put('engagements', after);
      this.apply(after);
      if (after.name !== before.name) await this.#publishList();
      await audit.addSetting(secrets.lens.text(describeChange(before, changes)), author);
    });
  }

  async addRules(rules: readonly ScopeRule[], author: Author): Promise<void> {
    const added = rules.map(normalizeRule);
    await this.update(
      ({ scope }) => ({ scope: [...new Map([...scope, ...added].map((rule) => [ruleKey(rule), rule])).values()] }),
      author,
    );
  }

  removeRule(rule: ScopeRule, author: Author): Promise<void> {
    return this.update(({ scope }) => ({ scope: scope.filter((other) => ruleKey(other) !== ruleKey(rule)) }), author);
  }

  /** Puts settings into effect. The server's address is part of the scope, so pairing calls this too. */
  apply(engagement = this.workspace.engagement): void {
    const agentUrls = this.#hooks.agentUrls();
    const { callbackListener } = this.#reporting.state.current;
    this.workspace.configure(engagement, [...agentUrls, ...listenerUrls(callbackListener, agentUrls[0])]);
    this.#reporting.state.set({ engagement });
  }

  async #enter(engagement: Engagement): Promise<void> {
    const previous = this.#desk;
    if (previous?.workspace.engagement.id === engagement.id) return;
    if (previous?.workspace.history.isHolding) {
      throw new Error(
        'Traffic is waiting for room on the disk, and would be lost. Prune, or delete another engagement, first.',
      );
    }
    const workspace = await Workspace.open(engagement, this.#reporting);
    const desk = new Desk(workspace, this, this.#reporting, this.#hooks);
    if (previous) {
      await this.#db.put('active', engagement.id, 'engagement');
      const reason = new Cancelled('The tester switched to another engagement.');
      // From here the old scope is empty, so a call that slips in can neither read nor send.
      const leaving = this.#hooks.leave(reason);
      previous.workspace.configure({ ...previous.workspace.engagement, scope: [] }, []);
      await Promise.all([leaving, previous.tasks.stopAll(reason), previous.pages.closeAll()]);
      await this.#transfers.cancel(reason);
      await previous.workspace.close();
      this.#reporting.state.flush();
    }
    this.#desk = desk;
    const { state } = this.#reporting;
    this.apply(engagement);
    workspace.history.publish();
    workspace.findings.publish();
    state.set({ report: null });
    state.raise('auditRevision', 'secretsRevision', 'identitiesRevision', 'shelfRevision', 'matricesRevision');
    await desk.tasks.restore();
    await this.#publishList();
    state.flush();
  }

  async #publishList(): Promise<void> {
    const all = (await this.#db.getAll('engagements')).toSorted((a, b) => a.createdAt - b.createdAt);
    this.#reporting.state.set({ engagements: all.map(({ id, name }) => ({ id, name })) });
  }
}
