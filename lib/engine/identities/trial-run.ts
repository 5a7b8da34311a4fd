import { type Expectation, expectedOf, parseExpectation } from '../../core/access/expectations.ts';
import { healthOf } from '../../core/access/health.ts';
import { judge } from '../../core/access/judge.ts';
import { type Ask, keyOfAsk, type TrialPlan, type TrialRow } from '../../core/access/trial-plan.ts';
import type { Attempt, Health, Judgement, Party, Trial } from '../../core/access/trial.ts';
import type { Exchange } from '../../core/exchange.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import type { Workspace } from '../workspace.ts';
import type { Roster } from './roster.ts';

export interface Tried {
  trial: Trial;
  verdicts: Map<string, Judgement>;
}

/** The answers that a plan's requests have had so far, and what they show. */
export class TrialRun {
  readonly #workspace: Workspace;
  readonly #roster: Roster;
  readonly #plan: TrialPlan;
  /** Exchange ids, oldest first. Only a probe has two. */
  readonly #answers = new Map<string, number[]>();
  readonly #healths = new Map<string, Promise<Health>>();
  #expectations: Expectation[] = [];

  private constructor(workspace: Workspace, roster: Roster, plan: TrialPlan) {
    this.#workspace = workspace;
    this.#roster = roster;
    this.#plan = plan;
  }

  static async begin(workspace: Workspace, roster: Roster, plan: TrialPlan): Promise<TrialRun> {
    const run = new TrialRun(workspace, roster, plan);
    const names = new Set([...plan.identities, ...plan.stages.flat().map(({ identity }) => identity)]);
    const parties = await Promise.all(Array.from(names, (name) => roster.party(name)));
    run.#expectations = plan.expect.map((line) => parseExpectation(line, parties));
    return run;
  }

  record(ask: Ask, exchangeId: number): void {
    const ids = this.#answers.get(keyOfAsk(ask)) ?? [];
    if (!ids.includes(exchangeId)) this.#answers.set(keyOfAsk(ask), [...ids, exchangeId]);
  }

  answerId(ask: Ask): number | undefined {
    return this.#answers.get(keyOfAsk(ask))?.[0];
  }

  async answer(ask: Ask): Promise<Exchange | undefined> {
    return this.#workspace.traffic.get(this.answerId(ask) ?? 0);
  }

  /** By the latest answer to its probe. */
  health(name: string): Promise<Health> {
    const probe = this.#plan.probes.find(({ identity }) => identity === name);
    if (!probe) return Promise.resolve('unknown');
    const ids = [
      probe.originalId,
      this.#answers.get(keyOfAsk(probe))?.at(-1),
      this.answerId({ ...probe, identity: NOBODY }),
    ];
    const read = async (): Promise<Health> => {
      const [recorded, own, anonymous] = await Promise.all(ids.map((id) => this.#workspace.traffic.get(id ?? 0)));
      const { persona } = await this.#roster.party(name);
      return recorded && own && anonymous ? healthOf(recorded, own, anonymous, persona.names) : 'unknown';
    };
    const health = this.#healths.get(ids.join()) ?? read();
    this.#healths.set(ids.join(), health);
    return health;
  }

  /** Keeps what the probes showed, for the list of identities. */
  async noteHealth(): Promise<void> {
    const { identities } = this.#workspace;
    for (const { identity: name } of this.#plan.probes) {
      const health = await this.health(name);
      if (health !== 'unknown' && identities.find(name))
        await identities.update(name, { checked: { at: Date.now(), signedIn: health === 'signed in' } });
    }
  }

  /** `undefined` once the sample has been pruned. */
  async judge({ sampleId, owner, writes, listingId = 0 }: TrialRow): Promise<Tried | undefined> {
    const sample = await this.#workspace.traffic.get(sampleId);
    if (!sample) return undefined;
    const attempts: Attempt[] = [];
    for (const identity of this.#plan.identities.filter((name) => name !== owner)) {
      const answer = await this.answer({ originalId: sampleId, identity });
      if (!answer) continue;
      const party = await this.#party(identity);
      const listing = await this.answer({ originalId: listingId, identity });
      attempts.push({ party, answer, listing, expected: expectedOf(this.#expectations, party, sample.request.url) });
    }
    const baseline = await this.answer({ originalId: sampleId, identity: owner });
    const trial = { sample, writes, owner: await this.#party(owner), baseline, attempts };
    return { trial, verdicts: judge(trial) };
  }

  async #party(name: string): Promise<Party> {
    return { ...(await this.#roster.party(name)), health: await this.health(name) };
  }
}
