import type { Lens } from '../core/lens.ts';
import { withoutSlices } from '../core/masked-exchange.ts';
import type { Secret } from '../core/secrets/secret.ts';
import { Vault } from '../core/secrets/vault.ts';
import type { EngagementDb } from '../platform/storage/engagement-db.ts';
import type { State } from './state.ts';

/** An engagement's vault, kept on disk. */
export class SecretStore {
  readonly vault: Vault;
  readonly lens: Lens;
  readonly #db: EngagementDb;
  readonly #state: State;
  #unsaved: Secret[] = [];
  #saving = Promise.resolve();

  constructor(stored: readonly Secret[], db: EngagementDb, state: State) {
    this.vault = new Vault(stored);
    this.lens = withoutSlices(this.vault.lens);
    this.#db = db;
    this.#state = state;
  }

  /**
   * Must finish before an exchange is stored and before masked text leaves. Otherwise a restart could forget a
   * secret that is in the history, or give its handle to another.
   */
  save(): Promise<void> {
    const changes = [...this.#unsaved.splice(0), ...this.vault.takeChanges()];
    if (changes.length === 0) return this.#saving;
    const earlier = this.#saving;
    const written = this.#db.write(changes.map((put) => ({ store: 'secrets', put }))).catch((error: unknown) => {
      this.#unsaved = [...changes, ...this.#unsaved];
      this.#saving = Promise.resolve();
      throw error;
    });
    this.#state.raiseSoon('secretsRevision');
    this.#saving = Promise.all([earlier, written]).then(() => {});
    return this.#saving;
  }
}
