import { APPROVAL_TTL_MS, type ApprovalAnswer, type ApprovalCard } from '../../core/approval.ts';
import { Denied, Expired } from '../../core/errors.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import type { State } from '../state.ts';

const MOST_OPEN_CARDS = 50;

/** The cards that wait for the tester. */
export class Approvals {
  /** Set when no person can be called to a closed panel. */
  headless = false;
  openPanels = 0;
  readonly #state: State;
  readonly #open = new Map<string, { card: ApprovalCard; answer: (answer: ApprovalAnswer) => void }>();

  constructor(state: State) {
    this.#state = state;
  }

  get isUnattended(): boolean {
    return this.headless && this.openPanels === 0;
  }

  async ask(content: Omit<ApprovalCard, 'id' | 'expiresAt'>, signal: AbortSignal): Promise<ApprovalAnswer> {
    if (this.isUnattended) {
      const mend = content.offersGrant
        ? ' Open the side panel, or start with --mode autonomous.'
        : ' Open the side panel.';
      throw new Denied(
        [...content.concerns, `This needs the tester's approval, and no panel is open to give it.${mend}`].join(' '),
      );
    }
    if (this.#open.size >= MOST_OPEN_CARDS)
      throw new Denied(`${MOST_OPEN_CARDS} calls are waiting for approval already.`);

    const card = { ...content, id: crypto.randomUUID(), expiresAt: Date.now() + APPROVAL_TTL_MS };
    const { promise, resolve } = Promise.withResolvers<ApprovalAnswer>();
    this.#open.set(card.id, { card, answer: resolve });
    this.#publish();
    try {
      const answer = await within(APPROVAL_TTL_MS, unlessAborted(promise, signal));
      // Timers stand still while a laptop sleeps, so the clock has the last word.
      if (answer && Date.now() <= card.expiresAt) return answer;
      throw new Expired('The tester did not answer within 10 minutes, so nothing ran.');
    } finally {
      this.#open.delete(card.id);
      this.#publish();
    }
  }

  answer(cardId: string, answer: ApprovalAnswer): void {
    const open = this.#open.get(cardId);
    if (!open) throw new Error('That request is no longer waiting for an answer.');
    const { offersAlways, offersGrant, requestCount } = open.card;
    if ((answer.kind === 'always' && !offersAlways) || (answer.kind === 'grant' && !offersGrant)) {
      throw new Error('This call can only be approved once, or rejected.');
    }
    if (answer.kind === 'grant' && !(Number.isSafeInteger(answer.requests) && answer.requests >= requestCount)) {
      throw new Error(`Allow a whole number of requests, and at least the ${requestCount} of this call.`);
    }
    open.answer(answer);
  }

  #publish(): void {
    this.#state.set({ approvals: Array.from(this.#open.values(), ({ card }) => card) });
  }
}
