import { errorMessage } from '../errors.ts';
import type { Exchange } from '../exchange.ts';
import type { Highlight, Observation, Retest } from '../findings/finding.ts';
import type { Lens } from '../lens.ts';
import { PatternError } from '../query/pattern.ts';
import { isProbe } from '../scan/probe-type.ts';
import { type Check, type Hit, keyOf } from './check.ts';
import { compileCustomChecks } from './custom-run.ts';
import type { CustomCheck } from './custom.ts';
import { BUILT_IN_CHECKS } from './index.ts';
import { Memory, View } from './reading/view.ts';
import { otherPage } from './retest.ts';

const MOST_CAUSES_PER_CHECK = 10;
const MOST_HIGHLIGHTS = 10;
/** Each costs a second, so a pattern that keeps running out of time would stall a whole scan. */
const MOST_TIME_OUTS = 3;

export interface Recheck {
  verdict: Retest['verdict'];
  reason: string;
  /** In the fresh exchange. */
  highlights: Highlight[];
}

function inconclusive(reason: string): Recheck {
  return { verdict: 'inconclusive', reason, highlights: [] };
}

/** Give it exchanges oldest first: how a cookie was set decides whether a later form is open to forgery. */
export class PassiveScanner {
  /** The latest error of each check that has thrown, by its id, masked. */
  readonly failures = new Map<string, string>();
  readonly #checks: Set<Check>;
  readonly #lens: Lens;
  readonly #memory = new Memory();
  readonly #timeOuts = new Map<Check, number>();

  constructor(custom: readonly CustomCheck[], lens: Lens) {
    this.#checks = new Set([...BUILT_IN_CHECKS, ...compileCustomChecks(custom, lens)]);
    this.#lens = lens;
  }

  /** At most one observation for each cause. */
  inspect(exchange: Exchange): Observation[] {
    const view = this.#view(exchange);
    if (!view) return [];
    const probed = isProbe(exchange);
    if (!probed) for (const cookie of view.sessionCookies) this.#memory.cookies.learn(view.url.hostname, cookie);
    const observations: Observation[] = [];
    for (const check of this.#checks) {
      try {
        if ((probed && !check.judgesProbes) || !check.applies(view)) continue;
        const hits = check.find(view);
        if (hits.length > 0) observations.push(...this.#observations(check, hits, exchange.id));
      } catch (error) {
        this.#fail(check, error);
      }
    }
    return observations;
  }

  /** Judges a replay of a finding's evidence. "Fixed" needs proof that the check had the same thing to look at. */
  recheck({ check: id, key }: Observation['cause'], original: Exchange, fresh: Exchange): Recheck {
    const check = this.#checks.values().find((each) => each.id === id);
    if (!check) return inconclusive('The check that raised this finding no longer exists, or was stopped.');
    const [before, now] = [this.#view(original), this.#view(fresh)];
    if (!before || !now) return inconclusive('There is no response to compare.');
    try {
      const applies = check.applies(now);
      const hit = applies ? check.find(now).find((each) => keyOf(each) === key) : undefined;
      if (hit) {
        return {
          verdict: 'still present',
          reason: 'The new response shows the same flaw.',
          highlights: hit.highlights,
        };
      }
      const doubt = check.doubt
        ? check.doubt(before, now, key)
        : (otherPage(before, now) ?? (applies ? undefined : 'The new response holds nothing for this check to judge.'));
      if (doubt !== undefined) return inconclusive(doubt);
      return { verdict: 'fixed', reason: 'The same request was answered, and the flaw is gone.', highlights: [] };
    } catch (error) {
      return inconclusive(`The check failed: ${this.#fail(check, error)}`);
    }
  }

  #view(exchange: Exchange): View | undefined {
    const url = URL.parse(exchange.request.url);
    return exchange.response && url ? new View(exchange, exchange.response, url, this.#memory) : undefined;
  }

  #observations(check: Check, hits: readonly Hit[], exchangeId: number): Observation[] {
    return [...Map.groupBy(hits, keyOf)].slice(0, MOST_CAUSES_PER_CHECK).map(([key, same]) => ({
      cause: { check: check.id, key },
      title: key ? `${check.title}: ${this.#lens.text(key)}` : check.title,
      severity: same[0]?.severity ?? check.severity,
      confidence: same[0]?.confidence ?? check.confidence,
      cwe: check.cwe,
      description: check.description,
      steps: [...check.steps],
      remedy: check.remedy,
      evidence: [
        {
          exchangeId,
          role: 'proof',
          highlights: same.flatMap(({ highlights }) => highlights).slice(0, MOST_HIGHLIGHTS),
        },
      ],
    }));
  }

  #fail(check: Check, error: unknown): string {
    let message = this.#lens.text(errorMessage(error));
    if (error instanceof PatternError) {
      const timeOuts = (this.#timeOuts.get(check) ?? 0) + 1;
      this.#timeOuts.set(check, timeOuts);
      if (timeOuts >= MOST_TIME_OUTS) {
        this.#checks.delete(check);
        message += ` The check was stopped after ${MOST_TIME_OUTS} such failures.`;
      }
    }
    this.failures.set(check.id, message);
    return message;
  }
}
