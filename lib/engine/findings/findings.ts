import { Denied, parseOrExplain } from '../../core/errors.ts';
import { scoreCvss } from '../../core/findings/cvss.ts';
import {
  type Evidence,
  type Finding,
  finding as findingSchema,
  type FindingText,
  type Observation,
  type Retest,
} from '../../core/findings/finding.ts';
import { citedExchanges, placeOf, withSighting, worstFirst } from '../../core/findings/merge.ts';
import { isSamePlace, provesHint, withoutProved } from '../../core/findings/supersede.ts';
import { Serial } from '../../core/waiting.ts';
import type { Write } from '../../platform/storage/engagement-db.ts';
import type { State } from '../state.ts';
import type { Workspace } from '../workspace.ts';

export type FindingChanges = Partial<FindingText & Pick<Finding, 'status' | 'evidence'>>;

/** Past this, checks raise no new findings, so that a hostile site cannot bury the real ones or fill the memory. */
const MOST_FINDINGS = 10_000;

const causeKey = ({ cause, host }: Pick<Finding, 'cause' | 'host'>): string =>
  JSON.stringify([cause?.check, cause?.key, host]);

/** An engagement's findings. Memory changes only after the write, and one change is made at a time. */
export class Findings {
  readonly #workspace: Workspace;
  readonly #state: State;
  readonly #all = new Map<number, Finding>();
  readonly #byCause = new Map<string, number>();
  readonly #active = new Set<number>();
  readonly #serial = new Serial();

  constructor(stored: readonly Finding[], workspace: Workspace, state: State) {
    this.#workspace = workspace;
    this.#state = state;
    for (const finding of stored) this.#remember(finding);
  }

  list(): Finding[] {
    return [...this.#all.values()].toSorted(worstFirst);
  }

  get(id: number): Finding {
    const finding = this.#all.get(id);
    if (!finding) throw new Error(`There is no finding F${id}. list_findings shows them.`);
    return finding;
  }

  /** As tools may see it: cut down to what is in scope now, or `undefined` if no proof of it is. */
  inScope(finding: Finding): Finding | undefined {
    const { scope, traffic } = this.#workspace;
    const visible = (items: readonly Evidence[]): Evidence[] =>
      items.filter(({ exchangeId }) => scope.includes(traffic.summary(exchangeId)?.url ?? ''));
    const [evidence, instances] = [
      visible(finding.evidence),
      finding.instances.filter(({ url }) => scope.includes(url)),
    ];
    if (evidence.length === 0 || instances.length === 0) return undefined;
    return {
      ...finding,
      evidence,
      instances,
      retests: finding.retests.map((retest) => ({ ...retest, evidence: visible(retest.evidence) })),
    };
  }

  require(id: number): Finding {
    const finding = this.inScope(this.get(id));
    if (!finding) throw new Denied(`F${id} is out of scope now, so it cannot be used.`);
    return finding;
  }

  pinned(): Set<number> {
    return new Set(this.#all.values().flatMap(citedExchanges));
  }

  create(
    author: 'tester' | 'agent',
    status: 'draft' | 'confirmed',
    text: FindingText,
    evidence: readonly Evidence[],
  ): Promise<number> {
    return this.#serial.run(async () => {
      const { counters } = this.#workspace;
      const draft = this.#checked(this.#fresh(counters.get('finding') + 1, author, text, evidence));
      if (status === 'draft') this.#refuseRepeat(draft);
      const { write } = counters.raise('finding');
      await this.#save([{ ...draft, status }], [write]);
      return draft.id;
    });
  }

  update(id: number, change: (current: Finding) => FindingChanges): Promise<void> {
    return this.#serial.run(() => {
      const current = this.get(id);
      const changes = change(current);
      // A check's places are its own record. Other findings are wherever their proofs are.
      const places = changes.evidence && !current.cause && this.#placesOf(changes.evidence);
      return this.#save([this.#checked({ ...current, ...changes, ...places })]);
    });
  }

  addRetest(id: number, retest: Retest): Promise<void> {
    return this.#serial.run(() => {
      const current = this.get(id);
      return this.#save([{ ...current, retests: [...current.retests, retest] }]);
    });
  }

  delete(id: number, check: (current: Finding) => void = () => {}): Promise<void> {
    return this.#serial.run(async () => {
      const current = this.get(id);
      check(current);
      await this.#remove(current);
    });
  }

  /** Gives the ids of the findings that the observations belong to, without false positives. */
  observe(
    author: Exclude<Finding['author'], 'tester' | 'agent'>,
    observations: readonly Observation[],
  ): Promise<number[]> {
    return this.#serial.run(async () => {
      const touched = new Map<string, Finding>();
      const writes: Write[] = [];
      for (const observation of observations) {
        // Its exchange may have been pruned since it was read.
        if (observation.evidence.some(({ exchangeId }) => !this.#workspace.traffic.summary(exchangeId))) continue;
        const {
          host,
          instances: [instance],
        } = this.#placesOf(observation.evidence);
        const key = causeKey({ cause: observation.cause, host });
        const known = touched.get(key) ?? this.#all.get(this.#byCause.get(key) ?? 0);
        if (author === 'passive check' && instance && this.#isProved(observation, instance)) continue;
        const isRepeat =
          author === 'active check' && known?.instances.some((place) => instance && isSamePlace(place, instance));
        if (known && instance) touched.set(key, isRepeat ? known : withSighting(known, instance, observation));
        else if (this.#all.size + writes.length < MOST_FINDINGS) {
          const { value: id, write } = this.#workspace.counters.raise('finding');
          writes.push(write);
          touched.set(key, this.#fresh(id, author, observation, observation.evidence));
        } else throw new Error(`An engagement can hold ${MOST_FINDINGS} findings. Delete some, or narrow the scope.`);
      }
      const findings = [...touched.values()];
      await this.#save(
        findings.filter((finding) => finding !== this.#all.get(finding.id)),
        writes,
      );
      if (author === 'active check') for (const proved of findings) await this.#supersede(proved);
      return findings.filter(({ status }) => status !== 'false positive').map(({ id }) => id);
    });
  }

  /** Notes and checks share this revision. */
  publish(): void {
    this.#state.setSoon(this, () => ({
      findingsRevision: this.#state.current.findingsRevision + 1,
      draftFindings: this.#all.values().reduce((count, { status }) => count + Number(status === 'draft'), 0),
    }));
  }

  #isProved({ cause }: Observation, place: Finding['instances'][number]): boolean {
    return this.#active.values().some((id) => provesHint(this.get(id), cause.check, place));
  }

  async #supersede(proved: Finding): Promise<void> {
    for (const hint of this.#all.values()) {
      const rest = withoutProved(hint, proved);
      if (!rest) await this.#remove(hint);
      else if (rest !== hint) await this.#save([rest]);
    }
  }

  async #remove(finding: Finding): Promise<void> {
    await this.#workspace.db.write([{ store: 'findings', delete: finding.id }]);
    this.#all.delete(finding.id);
    this.#active.delete(finding.id);
    this.#byCause.delete(causeKey(finding));
    this.publish();
  }

  #fresh(id: number, author: Finding['author'], text: FindingText, evidence: readonly Evidence[]): Finding {
    const places = this.#placesOf(evidence);
    const now = Date.now();
    return {
      ...text,
      ...places,
      id,
      author,
      status: 'draft',
      evidence: [...evidence],
      moreInstances: false,
      retests: [],
      createdAt: now,
      updatedAt: now,
    };
  }

  #placesOf(evidence: readonly Evidence[]): Pick<Finding, 'host' | 'instances'> {
    const instances = new Map<string, Finding['instances'][number]>();
    for (const { exchangeId, role } of evidence) {
      const summary = this.#workspace.traffic.summary(exchangeId);
      if (!summary) throw new Error(`There is no exchange #${exchangeId}. A finding must cite recorded exchanges.`);
      if (role === 'proof' && !instances.has(placeOf(summary)))
        instances.set(placeOf(summary), { method: summary.method, url: summary.url, exchangeId });
    }
    const [first] = instances.values();
    if (!first) throw new Error('A finding must cite at least one exchange as its proof.');
    return { host: new URL(first.url).host, instances: [...instances.values()] };
  }

  #checked(finding: Finding): Finding {
    this.#placesOf(finding.evidence);
    return parseOrExplain(findingSchema, {
      ...finding,
      cvss: finding.cvss?.trim() ? scoreCvss(finding.cvss).vector : undefined,
    });
  }

  /** An agent forgets between sessions. The tester's word on a finding must not have to be given twice. */
  #refuseRepeat(draft: Finding): void {
    const places = new Set(draft.instances.map(placeOf));
    const same = this.list().find(
      (other) =>
        other.instances.some((instance) => places.has(placeOf(instance))) &&
        (other.title.toLowerCase() === draft.title.toLowerCase() ||
          (other.status === 'false positive' && other.cwe !== undefined && other.cwe === draft.cwe)),
    );
    if (same?.status === 'false positive')
      throw new Denied(`The tester has marked this as a false positive, in F${same.id}.`);
    if (same) throw new Error(`This is F${same.id} already. Use update_finding.`);
  }

  async #save(findings: readonly Finding[], beside: readonly Write[] = []): Promise<void> {
    if (findings.length === 0) return;
    const stamped = findings.map((finding) => ({ ...finding, updatedAt: Date.now() }));
    await this.#workspace.db.write([...stamped.map((put) => ({ store: 'findings' as const, put })), ...beside]);
    for (const finding of stamped) this.#remember(finding);
    this.publish();
  }

  #remember(finding: Finding): void {
    this.#all.set(finding.id, finding);
    if (finding.author === 'active check') this.#active.add(finding.id);
    if (finding.cause) this.#byCause.set(causeKey(finding), finding.id);
  }
}
