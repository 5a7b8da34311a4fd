import type { OutsideEndpoint, ProfileDb } from '../../../platform/storage/profile-db.ts';
import { parseEndpointUrl } from '../../link/server-address.ts';
import type { State } from '../../state.ts';

/** Takes the header's value, the whole header line, or a bare token. */
function parseAuthorization(typed: string): string | undefined {
  const value = typed.trim().replace(/^authorization:\s*/i, '');
  if (!/^[ -~]{0,8000}$/.test(value))
    throw new Error('Write the authorization header on one line, like "Bearer abc123".');
  if (value === '') return undefined;
  return value.includes(' ') ? value : `Bearer ${value}`;
}

/** The outside agent, if there is one. Views never learn its authorization. */
export class EndpointSetting {
  current: OutsideEndpoint | undefined;
  readonly #db: ProfileDb;
  readonly #state: State;

  constructor(db: ProfileDb, state: State) {
    this.#db = db;
    this.#state = state;
  }

  async restore(): Promise<void> {
    this.#use(await this.#db.get('outsideAgent', 'endpoint'));
  }

  require(): OutsideEndpoint {
    if (this.current) return this.current;
    throw new Error('This session is with an outside agent, and none is set. Set one in Settings, or start a session.');
  }

  /** With no authorization, the saved one stays only if the URL does. */
  async set(typedUrl: string, typedAuthorization: string): Promise<void> {
    const url = parseEndpointUrl(typedUrl);
    const kept = url === this.current?.url ? this.current.authorization : undefined;
    const endpoint = { url, authorization: parseAuthorization(typedAuthorization) ?? kept };
    await this.#db.put('outsideAgent', endpoint, 'endpoint');
    this.#use(endpoint);
  }

  async clear(): Promise<void> {
    await this.#db.delete('outsideAgent', 'endpoint');
    this.#use(undefined);
  }

  #use(endpoint: OutsideEndpoint | undefined): void {
    this.current = endpoint;
    this.#state.set({
      outsideAgent: endpoint ? { url: endpoint.url, hasAuthorization: endpoint.authorization !== undefined } : null,
    });
  }
}
