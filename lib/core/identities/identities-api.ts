import type { StoredIdentity, StoredMatrix } from './stored.ts';

export interface IdentitiesState {
  /** Goes up when the identities should be read again. */
  identitiesRevision: number;
  /** Goes up when a matrix starts, gains a row of verdicts, ends or is deleted. */
  matricesRevision: number;
}

export const INITIAL_IDENTITIES_STATE: IdentitiesState = { identitiesRevision: 0, matricesRevision: 0 };

/** An identity without its values. */
export interface IdentityRow extends Pick<StoredIdentity, 'name' | 'role' | 'savedAt' | 'checked'> {
  origins: string[];
  /** Such as `cookie sid`, `header authorization` and `CSRF token`. */
  holds: string[];
  /** When the first of its credentials runs out, if any says so. */
  expiresAt?: number;
}

export interface SignedInTab {
  id: number;
  url: string;
  title: string;
}

export interface MatrixSummary extends Pick<StoredMatrix, 'id' | 'startedAt' | 'finishedAt' | 'identities'> {
  endpoints: number;
  /** Cells that are flaws. */
  flaws: number;
}

/**
 * The tester's own hand on identities and access matrices. The rest goes through `runTool`:
 * - `save_identity {name, role?, tab_id? | exchange_id?}`. Saving under a name again renews its credentials.
 * - `check_identity {name}`, whose answer starts with `signed in`, `signed out` or `inconclusive`.
 * - `compare_access {id}`, which also stores a matrix of one row.
 * - `run_access_matrix {query? | ids?, identities?, expect?, include_writes?}`, a task. Each line of `expect` reads
 *   `bob denied /admin`: an identity, a role or `*`, then `allowed` or `denied`, then the start of a path.
 */
export interface IdentitiesApi {
  /** By name. `nobody` is always there to use, and is not listed. */
  listIdentities(): Promise<IdentityRow[]>;
  /** An empty role clears it. */
  setIdentityRole(name: string, role: string): Promise<void>;
  deleteIdentity(name: string): Promise<void>;

  /** The in-scope tabs that an identity can be saved from, the latest used first. */
  listIdentityTabs(): Promise<SignedInTab[]>;
  /**
   * Makes the browser forget who is signed in to this tab's site (its cookies and web storage), and reloads the tab.
   * The server is not told, so a saved identity lives on, where signing out would end it.
   */
  switchUser(tabId: number): Promise<void>;

  /** Newest first. */
  listMatrices(): Promise<MatrixSummary[]>;
  /** The grid, with real URLs. A cell opens onto the diff of its `baselineId` and `exchangeId`. */
  getMatrix(id: string): Promise<StoredMatrix>;
  deleteMatrix(id: string): Promise<void>;
}
