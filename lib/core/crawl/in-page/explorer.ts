import type { Order, Report } from '../exploring.ts';
import type { Control, Survey } from './survey.ts';
import type { Hands } from './use.ts';
import type { Watch } from './watch.ts';

/** Gives a function that makes one move in the page each time that it is called, and reports what has come of it. */
export function makeExplorer(watch: Watch, survey: () => Survey, hands: Hands): (order: Order) => Promise<Report> {
  const MOST_TURNS = 4;
  const MOST_OPTIONS = 8;
  const MOST_HURRIES = 6;
  const CLOSES = /^(?:close|cancel|back|previous|dismiss|[×✕x])$/i;
  /** What is known of each control, by key. `move` is the move that brought it to light. */
  const known = new Map<string, { move: number; turns: number; opener?: string; isHeld: boolean; again?: boolean }>();
  let [moves, hurries, stirs, lastCount] = [0, 0, 0, 0];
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

  function turnsFor({ element }: Control): number {
    return element instanceof HTMLSelectElement ? Math.min(MOST_OPTIONS, element.length - 1) : 1;
  }

  /** The newest first, so that a menu is used while it is open. What closes one, or is hidden, waits. */
  function choose(controls: readonly Control[], done: ReadonlySet<string>): Control | undefined {
    const rank = ({ key, label, element }: Control): number => {
      const { move = 0, turns = 0 } = known.get(key) ?? {};
      const isLate = CLOSES.test(label) || element.matches('a[href]:not([href^="#"],[href^="javascript:"])');
      return (element.checkVisibility() ? 1e6 : 0) + move * 10 - Number(isLate) * 2 - Math.min(turns, 1);
    };
    const open = controls.filter((control) => {
      const { turns = 0, again = false } = known.get(control.key) ?? {};
      return control.risk !== 'destructive' && !done.has(control.key) && (turns < turnsFor(control) || again);
    });
    return open.map((control) => ({ control, points: rank(control) })).toSorted((a, b) => b.points - a.points)[0]
      ?.control;
  }

  /** A control that vanished unused can be had again after a reload, by way of those that opened it. */
  function finished(controls: readonly Control[], done: ReadonlySet<string>): Pick<Report, 'done' | 'hasLost'> {
    const present = new Set(controls.map(({ key }) => key));
    const lost = [...known].filter(([key, { turns }]) => turns === 0 && !present.has(key) && !done.has(key));
    const openers = new Set(lost.map(([, { opener }]) => opener));
    for (const key of openers) openers.add(known.get(key ?? '')?.opener);
    const used = [...known].filter(([key, { turns }]) => turns > 0 && !openers.has(key));
    return { done: used.map(([key]) => key), hasLost: lost.length > 0 };
  }

  return async ({ isHolding, mayChange, done: before }) => {
    const { controls, elements, count } = survey();
    const done = new Set(before);
    const hasGrown = count > lastCount;
    lastCount = count;
    const spared: Report['spared'] = [];
    for (const { key, risk, label, handlers } of controls.filter((control) => !known.has(control.key))) {
      // What a risky control opens, such as a question whether to go on, is as risky.
      const isHeld = (risk === 'changing' && !mayChange) || (last?.isHeld ?? false);
      known.set(key, { move: moves, turns: risk === 'destructive' ? 1 : 0, opener: last?.key, isHeld });
      if (risk === 'destructive') spared.push({ label, source: [...handlers.values()].join('\n') });
    }
    const previous = known.get(last?.key ?? '');
    if (previous && hasGrown && previous.turns < MOST_TURNS) previous.again = true;
    if (hasGrown && stirs > 0 && stirs < MOST_TURNS && !last) stirs = -stirs;
    const report = (next: Report['next'], more?: Partial<Report>): Report => ({
      next,
      elements,
      spared,
      url: location.href,
      base: document.baseURI,
      departures: watch.departures.splice(0),
      done: [],
      hasLost: false,
      ...more,
    });

    if (hurries++ < MOST_HURRIES && watch.hurry()) return breathe().then(() => report('go on'));
    if (stirs <= 0) {
      stirs = 1 - stirs;
      hands.stir();
    } else {
      const control = choose(controls, done);
      const state = known.get(control?.key ?? '');
      if (!control || !state) return report('end', finished(controls, done));
      if (state.isHeld !== isHolding) return report(state.isHeld ? 'hold' : 'release');
      last = { key: control.key, isHeld: state.isHeld };
      state.again = false;
      hands.use(control, state.turns++);
    }
    moves++;
    hurries = 0;
    await breathe();
    return report('go on');
  };
}
