import type { Order, Report } from '../exploring.ts';
import type { Control, Survey } from './survey.ts';
import type { Hands } from './use.ts';
import type { Watch } from './watch.ts';

/** Gives a function that makes moves in the page until one needs the network, and reports what has come of them. */
export function makeExplorer(watch: Watch, survey: () => Survey, hands: Hands): (order: Order) => Promise<Report> {
  const MOST_TURNS = 4;
  const MOST_OPTIONS = 8;
  const MOST_PLAIN_OPTIONS = 2;
  const MOST_HURRIES = 6;
  const MOST_MOVES = 600;
  const SPELL_MS = 400;
  const CLOSES = /^(?:close|cancel|back|previous|dismiss|[×✕x])$/i;
  /** What is known of each control, by key. `move` is the move that brought it to light. */
  const known = new Map<
    string,
    { move: number; turns: number; opener?: string; isHeld: boolean; wasVisible: boolean; again?: boolean }
  >();
  const news: Pick<Report, 'elements' | 'spared'> = { elements: [], spared: [] };
  let controls: Control[] = [];
  let [moves, hurries, stirs, lastCount, lastChanges] = [0, 0, 0, 0, -1];
  let isStirDue = true;
  let click: Report['click'];
  let last: { key: string; isHeld: boolean } | undefined;

  /** Timers are slowed in a tab that is not in front, and messages are not. */
  async function breathe(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    for (let turn = 0; turn < 4; turn++) {
      await new Promise((resolve) => {
        port1.addEventListener('message', resolve, { once: true });
        port1.start();
        port2.postMessage(0);
      });
    }
    port1.close();
  }

  function turnsFor({ element, handlers }: Control): number {
    const most = handlers.size > 0 ? MOST_OPTIONS : MOST_PLAIN_OPTIONS;
    return element instanceof HTMLSelectElement ? Math.min(most, Math.max(1, element.length - 1)) : 1;
  }

  /** The newest first, so that a menu is used while it is open. What closes one, or is hidden, waits. */
  function choose(done: ReadonlySet<string>, isHolding: boolean): Control | undefined {
    const rank = ({ key, label, element }: Control): number => {
      const { move = 0, turns = 0, isHeld } = known.get(key) ?? {};
      const isLate = CLOSES.test(label) || element.matches('a[href]:not([href^="#"],[href^="javascript:"])');
      return (
        (element.checkVisibility() ? 1e6 : 0) +
        move * 10 -
        Number(isLate) * 4 -
        Number(isHeld !== isHolding) * 2 -
        Math.min(turns, 1)
      );
    };
    const open = controls.filter((control) => {
      const { turns = 0, again = false } = known.get(control.key) ?? {};
      return control.risk !== 'destructive' && !done.has(control.key) && (turns < turnsFor(control) || again);
    });
    return open.map((control) => ({ control, points: rank(control) })).toSorted((a, b) => b.points - a.points)[0]
      ?.control;
  }

  /** A control that vanished unused can be had again after a reload, by way of those that opened it. */
  function finished(done: ReadonlySet<string>): Pick<Report, 'done' | 'hasLost'> {
    const present = new Set(controls.map(({ key }) => key));
    const lost = [...known].filter(
      ([key, { turns, wasVisible }]) => turns === 0 && wasVisible && !present.has(key) && !done.has(key),
    );
    const openers = new Set(lost.map(([, { opener }]) => opener));
    for (const key of openers) openers.add(known.get(key ?? '')?.opener);
    const used = [...known].filter(([key, { turns }]) => turns > 0 && !openers.has(key));
    return { done: used.map(([key]) => key), hasLost: lost.length > 0 };
  }

  function look(mayChange: boolean): void {
    lastChanges = watch.counts.changes;
    const seen = survey();
    controls = seen.controls;
    news.elements.push(...seen.elements);
    for (const { key, risk, label, handlers, element } of controls.filter((control) => !known.has(control.key))) {
      // What a risky control opens, such as a question whether to go on, is as risky.
      const isHeld = (risk === 'changing' && !mayChange) || (last?.isHeld ?? false);
      known.set(key, {
        move: moves,
        turns: risk === 'destructive' ? 1 : 0,
        opener: last?.key,
        isHeld,
        wasVisible: element.checkVisibility(),
      });
      if (risk === 'destructive') news.spared.push({ label, source: [...handlers.values()].join('\n') });
    }
    // What has made the page grow may do so again, as "More" and the end of a long list do.
    if (seen.count > lastCount) {
      const previous = known.get(last?.key ?? '');
      if (previous) previous.again = previous.turns < MOST_TURNS;
      else isStirDue = stirs < MOST_TURNS;
    }
    lastCount = seen.count;
  }

  function move({ isHolding, mayChange }: Order, done: ReadonlySet<string>): Report['next'] {
    if (watch.counts.changes > lastChanges) look(mayChange);
    if (hurries++ < MOST_HURRIES && watch.hurry()) return 'go on';
    if (isStirDue) {
      isStirDue = false;
      stirs++;
      hands.stir();
    } else {
      // A handler that was set as a property changes nothing that can be observed.
      if (!choose(done, isHolding)) look(mayChange);
      const control = choose(done, isHolding);
      const state = known.get(control?.key ?? '');
      if (!control || !state || moves >= MOST_MOVES) return 'end';
      if (state.isHeld !== isHolding) return state.isHeld ? 'hold' : 'release';
      last = { key: control.key, isHeld: state.isHeld };
      state.again = false;
      click = hands.use(control, state.turns++);
    }
    moves++;
    hurries = 0;
    return 'go on';
  }

  return async (order) => {
    const done = new Set(order.done);
    const [{ requests }, { href }, until] = [watch.counts, location, performance.now() + SPELL_MS];
    let next: Report['next'];
    let hasMoved = false;
    click = undefined;
    while ((next = move(order, done)) === 'go on') {
      hasMoved = true;
      await breathe();
      if (click || watch.counts.requests > requests || location.href !== href || performance.now() > until) break;
    }
    return {
      next,
      hasMoved,
      click,
      hasAsked: watch.counts.requests > requests,
      url: location.href,
      base: document.baseURI,
      departures: watch.departures.splice(0),
      elements: news.elements.splice(0),
      spared: news.spared.splice(0),
      ...(next === 'end' ? finished(done) : { done: [], hasLost: false }),
    };
  };
}
