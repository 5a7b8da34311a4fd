import type { z } from 'zod';
import { fingerprint } from '../../core/scan/markers.ts';

export type Entries = Record<string, unknown>;

/** What a step has done so far. Run again after a pause, it gets the same answers from here, and repeats nothing. */
export class Journal {
  readonly entries: Entries;
  readonly #asked = new Map<string, number>();
  #last = '';

  constructor(entries: Entries = {}) {
    this.entries = { ...entries };
  }

  /** `question` may hold real values, since only a hash of it is kept. The answer may not. */
  async once<Answer>(question: unknown, schema: z.ZodType<Answer>, act: () => Promise<Answer>): Promise<Answer> {
    const hash = fingerprint(question);
    const times = this.#asked.get(hash) ?? 0;
    this.#asked.set(hash, times + 1);
    const key = `${hash} ${times}`;
    const answer = key in this.entries ? schema.parse(this.entries[key]) : await act();
    this.entries[key] = answer;
    this.#last = key;
    return answer;
  }

  /** Has the latest question asked afresh next time. */
  strikeLast(): void {
    Reflect.deleteProperty(this.entries, this.#last);
  }
}
