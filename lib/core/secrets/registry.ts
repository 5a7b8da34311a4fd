import { detached } from '../memoized.ts';
import type { Finding } from './finding.ts';
import { type Author, clearsFloor } from './randomness.ts';
import type { Secret, SecretUse } from './secret.ts';
import { type Match, ValueIndex } from './value-index.ts';

/** What one text can add. The rest of its credentials are masked all the same, but are not kept. */
const MAX_KEPT_VALUES = 2000;
const MAX_KEPT_CHARACTERS = 1024 * 1024;
const MAX_USES = 200;
const MAX_LABEL_LENGTH = 200;

/** The known secrets of one engagement. */
export class Registry {
  /** Goes up when text that was masked before could now come out differently. */
  revision = 0;
  readonly #byId = new Map<number, Secret>();
  readonly #byValue = new Map<string, Secret>();
  readonly #changed = new Set<Secret>();
  readonly #names = new Map<string, string>();
  readonly #index = new ValueIndex();
  /** Indexed at the next search, so that start-up and imports do not pay for it. */
  #unindexed: Secret[] = [];
  #lastId = 0;

  constructor(stored: readonly Secret[]) {
    for (const secret of stored) this.#insert({ ...secret });
  }

  get(id: number): Secret | undefined {
    return this.#byId.get(id);
  }

  withValue(value: string): Secret | undefined {
    return this.#byValue.get(value);
  }

  list(): Secret[] {
    return [...this.#byId.values()];
  }

  create(value: string, label: string): Secret {
    const secret: Secret = {
      id: this.#lastId + 1,
      value: detached(value),
      label: this.#shared(label.slice(0, MAX_LABEL_LENGTH)),
      masked: true,
      byValue: false,
      uses: [],
    };
    this.#insert(secret);
    this.#changed.add(secret);
    return secret;
  }

  /** Known values count towards the limits too, so that reading the same text again adds nothing. */
  keep(findings: readonly Finding[], authorOf: (finding: Finding) => Author): void {
    if (findings.length === 0) return;
    const kept = new Set<string>();
    let characters = 0;
    for (const finding of findings) {
      const { value, kind, label, doubtful } = finding;
      const author = authorOf(finding);
      if (doubtful && author !== 'tester') continue;
      if (!kept.has(value)) {
        if (kept.size >= MAX_KEPT_VALUES || characters + value.length > MAX_KEPT_CHARACTERS) continue;
        kept.add(value);
        characters += value.length;
      }
      const known = this.withValue(value);
      const secret = known ?? this.create(value, label);
      if (doubtful && !known) this.revision++;
      // What the agent wrote comes past a lens later, and must not gain ground then.
      if (secret.byValue || (known && author === 'unknown')) continue;
      if (clearsFloor(value, kind, author)) this.maskByValue(secret);
    }
  }

  maskByValue(secret: Secret): void {
    if (secret.byValue) return;
    secret.byValue = true;
    this.#unindexed.push(secret);
    this.#changed.add(secret);
    this.revision++;
  }

  setMasked(secret: Secret, masked: boolean): void {
    if (secret.masked === masked) return;
    secret.masked = masked;
    this.#changed.add(secret);
    this.revision++;
  }

  addUse(secret: Secret, { origin, place }: SecretUse): void {
    const { uses } = secret;
    if (uses.length >= MAX_USES || place.length > MAX_LABEL_LENGTH) return;
    if (uses.some((use) => use.origin === origin && use.place === place)) return;
    secret.uses = uses.concat({ origin: this.#shared(origin), place: this.#shared(place) });
    this.#changed.add(secret);
  }

  findValues(text: string): Match[] {
    if (this.#unindexed.length > 0) {
      for (const secret of this.#unindexed) this.#index.add(secret);
      this.#unindexed = [];
    }
    return this.#index.find(text);
  }

  takeChanges(): Secret[] {
    if (this.#changed.size === 0) return [];
    const changes = Array.from(this.#changed, (secret) => ({ ...secret }));
    this.#changed.clear();
    return changes;
  }

  /** Thousands of rotating tokens have the same label, origin and place. */
  #shared(name: string): string {
    const kept = this.#names.get(name) ?? detached(name);
    this.#names.set(kept, kept);
    return kept;
  }

  #insert(secret: Secret): void {
    this.#byId.set(secret.id, secret);
    this.#byValue.set(secret.value, secret);
    if (secret.byValue) this.#unindexed.push(secret);
    this.#lastId = Math.max(this.#lastId, secret.id);
  }
}
