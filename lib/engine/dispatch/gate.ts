import { catalog, type ToolName } from '../../catalog/index.ts';
import type { Caller, Permit } from '../../core/approval.ts';
import { Denied } from '../../core/errors.ts';
import { standingLeave } from '../../core/policy.ts';
import type { Engagements } from '../engagements.ts';
import type { StopLatch } from '../stop-latch.ts';
import type { Approvals } from './approvals.ts';
import type { Grants } from './grants.ts';
import type { Review } from './review.ts';

export interface Application {
  caller: Caller;
  tool: ToolName;
  args: Record<string, unknown>;
  review: Review;
}

/** Decides whether a call runs: by tier and mode, by a grant, or by asking the tester. */
export class Gate {
  readonly #engagements: Engagements;
  readonly #approvals: Approvals;
  readonly #grants: Grants;
  readonly #latch: StopLatch;

  constructor(engagements: Engagements, approvals: Approvals, grants: Grants, latch: StopLatch) {
    this.#engagements = engagements;
    this.#approvals = approvals;
    this.#grants = grants;
    this.#latch = latch;
  }

  /** The permit of a call that needs no card. */
  pass(application: Application): Permit | undefined {
    const { caller, tool, review } = application;
    if (caller.actor === 'tester') return permit('by hand', review);
    const { mode, tools } = this.#engagements.workspace.engagement;
    const hasConcerns = this.#concerns(review).length > 0;
    const leave = standingLeave({
      tier: catalog[tool].tier,
      mode,
      setting: tools[tool],
      hasConcerns,
      routine: review.routine,
    });
    if (leave) return permit(leave, review);
    const host = this.#grantableHost(application);
    if (host === undefined || !this.#grants.spend({ sessionId: caller.sessionId, tool, host }, review.requestCount))
      return undefined;
    return { ...permit('session grant', review), onlyHost: host };
  }

  async ask(application: Application, signal: AbortSignal): Promise<Permit> {
    const { caller, tool, args, review } = application;
    const { mode, rules } = this.#engagements.workspace.engagement;
    const { summary, requestCount, hosts } = review;
    const concerns = this.#concerns(review);
    const host = this.#grantableHost(application);
    const card = {
      ...caller,
      tool,
      args,
      summary,
      script: review.plan.script,
      requests: review.previews(),
      requestCount,
      hosts,
      expectedMs: (requestCount / rules.requestsPerSecond) * 1000,
      concerns,
      offersGrant: host !== undefined,
      // Act is a setting of Manual mode, and lifts neither a lock nor a concern.
      offersAlways: mode === 'manual' && catalog[tool].tier !== 'locked' && concerns.length === 0,
    };

    const answer = await this.#approvals.ask(card, signal);
    if (answer.kind === 'reject') {
      const reason = this.#engagements.workspace.secrets.vault.maskTyped(answer.reason);
      throw new Denied(`The tester rejected this, so nothing ran.${reason && ` Their reason: ${reason}`}`);
    }
    if (requestCount > 0) this.#latch.release();
    if (answer.kind === 'always') {
      await this.#engagements.update(
        ({ tools }) => ({ tools: { ...tools, [tool]: { ...tools[tool], approval: 'act' } } }),
        caller,
      );
      return permit('approved, and set to Act', review);
    }
    if (answer.kind === 'grant' && host !== undefined) {
      this.#grants.set({ sessionId: caller.sessionId, tool, host, remaining: answer.requests - requestCount });
      return permit(`approved, with a session grant of ${answer.requests} requests`, review);
    }
    return permit('approved once', review);
  }

  #concerns({ concerns, requestCount }: Review): string[] {
    return this.#latch.engaged && requestCount > 0
      ? [...concerns, 'The tester pressed Stop and has not resumed.']
      : concerns;
  }

  #grantableHost({ tool, review }: Application): string | undefined {
    const grantable = catalog[tool].tier === 'gated' && review.requestCount > 0 && this.#concerns(review).length === 0;
    return grantable && review.hosts.length === 1 ? review.hosts[0] : undefined;
  }
}

function permit(approval: string, { requestCount, concerns, onlyOriginals }: Review): Permit {
  return { approval, requestsLeft: requestCount, accepted: concerns, onlyOriginals };
}
