import { healthOf } from '../../core/access/health.ts';
import { NotNow } from '../../core/errors.ts';
import { type Exchange, type Header, headerValue } from '../../core/exchange.ts';
import { sessionName } from '../../core/identities/names.ts';
import { isCredentialHeader, sessionValues } from '../../core/identities/places.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import type { Target } from '../../core/scan/target.ts';
import type { Use } from '../dispatch/use.ts';
import { probeFor } from '../identities/plan-trial.ts';
import { Roster } from '../identities/roster.ts';

const visitorOf = ({ id }: Target): string => `visitor of #${id}`;

/** Who each target is sent as. It is worked out afresh on a resume, when a user may have signed in again. */
export class Users {
  readonly #use: Use;
  readonly #roster: Roster;
  readonly #chosen: string | undefined;
  readonly #names = new Map<number, Promise<string | undefined>>();
  readonly #pageTokens = new Map<number, Header[]>();

  private constructor(use: Use, roster: Roster, chosen: string | undefined) {
    this.#use = use;
    this.#roster = roster;
    this.#chosen = chosen;
  }

  /** With no `chosen` identity, each request is sent by whoever made it, with their newest credentials. */
  static async load(use: Use, chosen: string | undefined): Promise<Users> {
    return new Users(use, await Roster.load(use.desk.workspace, use.warrant.signal), chosen);
  }

  /** `undefined` for a request that has no session, which is sent as it was recorded. */
  of(target: Target): Promise<string | undefined> {
    const name = this.#names.get(target.id) ?? this.#find(target);
    this.#names.set(target.id, name);
    return name;
  }

  /** The tokens that a page fetched for itself while it ran as this user. No jar holds them. */
  tokensOfPage({ id, identity, request, startedAt }: Exchange, name: string | undefined): Header[] {
    const { identities } = this.#use.desk.workspace;
    if (name === undefined || name !== identity || startedAt < (identities.find(name)?.savedAt ?? 0)) return [];
    const isOwn = (header: Header): boolean =>
      isCredentialHeader(header) && headerValue(identities.apply(name, request).headers, header[0]) !== header[1];
    // Worked out once, so that a token which the jar has since renewed is not taken for one.
    const tokens = this.#pageTokens.get(id) ?? request.headers.filter(isOwn);
    this.#pageTokens.set(id, tokens);
    return tokens;
  }

  forget(target: Target): void {
    this.#use.desk.workspace.identities.borrow(visitorOf(target), []);
  }

  /** A page may be served to a visitor too, or be hidden behind a 404, so no answer would show that a user had gone. */
  async requireSessions(targets: readonly Target[]): Promise<void> {
    const byUser = new Map<string | undefined, Target>();
    for (const target of targets) if (!target.signsIn) byUser.set(await this.of(target), target);
    // Each check is two requests, and half of the permit is left for the audit, so that every resume gets further.
    const most = Math.floor(this.#use.warrant.permit.requestsLeft / 4);
    for (const target of byUser.values().take(most)) await this.requireSession(target);
  }

  /** Throws `NotNow` if a read that needs the user's session shows that it has ended. */
  async requireSession(target: Target): Promise<void> {
    const { desk, warrant } = this.#use;
    const { workspace, egress } = desk;
    const name = await this.of(target);
    const ask = name === undefined ? undefined : await probeFor(workspace, this.#roster, name);
    if (name === undefined || !ask) return;
    const sendAs = async (identity: string): Promise<Exchange> => {
      const [sent] = (await egress.send({ originalId: ask.originalId, identity, edits: {} }, false, warrant)).hops;
      return workspace.requireInScope(sent.id);
    };
    const recorded = await workspace.requireInScope(ask.originalId);
    const { persona, saved } = await this.#roster.party(name);
    if (healthOf(recorded, await sendAs(name), await sendAs(NOBODY), persona.names) !== 'signed out') return;
    throw new NotNow(
      saved
        ? `${name} is no longer signed in. Sign in as ${name}, save that identity again, and resume.`
        : `The ${name} has ended. Sign in again as that user while recording, and resume.`,
    );
  }

  async #find(target: Target): Promise<string | undefined> {
    if (target.signsIn) {
      this.forget(target);
      return visitorOf(target);
    }
    if (this.#chosen !== undefined) return this.#chosen;
    const sample = await this.#use.desk.workspace.requireInScope(target.id);
    if (sessionValues(sample.request).length === 0) return undefined;
    // A visitor's session has no user, and still has cookies and tokens to keep fresh.
    const owner = this.#roster.ownerOf(sample);
    const name = owner === NOBODY ? sessionName(this.#roster.sessions.of(sample)?.ids[0] ?? sample.id) : owner;
    await this.#roster.party(name);
    return name;
  }
}
