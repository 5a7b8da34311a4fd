import { z } from 'zod';
import { bodyText } from '../../core/body-text.ts';
import { NotNow } from '../../core/errors.ts';
import { headerValue, type NewExchange } from '../../core/exchange.ts';
import { CACHE_VALIDATOR } from '../../core/identities/apply.ts';
import type { RequestEdits } from '../../core/request/order.ts';
import { withoutResponse, withoutSettings } from '../../core/scan/absorbable.ts';
import { type Answer, answerOf } from '../../core/scan/answer.ts';
import { Markers } from '../../core/scan/markers.ts';
import { PROBE_TYPE } from '../../core/scan/probe-type.ts';
import { type Probe, sighting } from '../../core/scan/probe.ts';
import type { Target } from '../../core/scan/target.ts';
import type { Use } from '../dispatch/use.ts';
import type { Journal } from './journal.ts';
import type { Theatre } from './theatre.ts';
import type { Users } from './users.ts';

const CALLBACK_WAIT_MS = 2000;

/** What the steps of one run share. */
export interface Rig {
  use: Use;
  users: Users;
  theatre: Theatre;
}

function callbacksFor({ desk, warrant }: Use, journal: Journal): NonNullable<Probe['callbacks']> {
  const create = async (): Promise<string> =>
    (await desk.callbacks.create(1, { label: 'audit', bulk: true }))[0]?.url ?? '';
  const wasCalled = async (url: string): Promise<boolean> => {
    const id = url.slice(url.lastIndexOf('/') + 1);
    const [called] = await desk.callbacks.wait([id], CALLBACK_WAIT_MS, warrant.signal);
    // A browser that shows a page with the address in it is not the server.
    return called?.interactions.some(({ headers }) => !headerValue(headers, 'sec-fetch-dest')) ?? false;
  };
  return {
    create: () => journal.once('callback', z.string(), create),
    wasCalled: (url) => journal.once(url, z.boolean(), () => wasCalled(url)),
  };
}

/** One step's means, over egress and the fenced tab. */
export function liveProbe(
  { use, users, theatre }: Rig,
  seed: string,
  journal: Journal,
  report: Probe['report'],
): Probe {
  const { desk, warrant } = use;
  const { workspace, egress } = desk;
  let hasCheckedSession = false;
  const recorded = async (id: number): Promise<Answer> =>
    answerOf(await workspace.requireInScope(id), workspace.secrets.lens);

  async function send(target: Target, asked: RequestEdits, forged: boolean): Promise<number> {
    const identity = await users.of(target);
    const sample = await workspace.requireInScope(target.id);
    // An identity's requests have lost their validators already.
    const stale = identity === undefined ? sample.request.headers.filter(([name]) => CACHE_VALIDATOR.test(name)) : [];
    const edits = {
      ...asked,
      setHeaders: [...users.tokensOfPage(sample, identity), ...(asked.setHeaders ?? [])],
      removeHeaders: [...stale.map(([name]) => name), ...(asked.removeHeaders ?? [])],
    };
    const isProbe = (asked.insertions?.length ?? 0) + (asked.setHeaders?.length ?? 0) > 0;
    const ofProbe = (exchange: NewExchange): NewExchange => withoutSettings(exchange, asked.insertions);
    const absorbable = forged ? withoutResponse : isProbe ? ofProbe : undefined;
    // A page that is loaded afterwards may have a probe in its address or its text.
    const isTainted = forged || isProbe || asked.url !== undefined;
    const own = { ...warrant, absorbable, resourceType: isTainted ? PROBE_TYPE : undefined };
    const { hops } = await egress.send({ originalId: target.id, identity, edits }, false, own);
    return hops[0].id;
  }

  return {
    markers: new Markers(seed),
    recorded,
    report,
    send: async (target, edits, { forged = false } = {}) => {
      const answer = await recorded(await journal.once([target.id, edits], z.int(), () => send(target, edits, forged)));
      // Stop has cut the request short, so its lack of a response says nothing of the target.
      if (warrant.signal.aborted && !target.writes) journal.strikeLast();
      warrant.signal.throwIfAborted();
      return answer;
    },
    visit: (target, visit) =>
      journal.once({ ...visit, page: visit.page.exchange.id }, sighting, async () =>
        theatre.visit(await users.of(target), visit),
      ),
    script: async (url) => {
      const response = await theatre.recall(url);
      return response && bodyText(response);
    },
    requireSession: async (target) => {
      if (hasCheckedSession) return;
      hasCheckedSession = true;
      await users.requireSession(target).catch((error: unknown) => {
        if (error instanceof NotNow && !target.writes) journal.strikeLast();
        throw error;
      });
    },
    forget: (target) => users.forget(target),
    callbacks: desk.callbacks.isOn ? callbacksFor(use, journal) : undefined,
  };
}
