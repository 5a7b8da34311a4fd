import { EXPLORER_NAME, type Order, type Report, report as reportSchema } from '../../core/crawl/exploring.ts';
import { haltsJob } from '../../core/errors.ts';
import type { FencedTab, PageFrame } from '../page/fenced-tab.ts';
import type { Showing } from './screen.ts';

const MOST_SPELLS = 300;
const MOST_RELOADS = 8;
const MOST_FRAMES = 8;
/** Not counting the time that the page's requests take. */
const MOST_BUSY_MS = 20_000;
const QUIET_MS = 30;
/** For a page that has shown that it never settles. */
const IMPATIENT_MS = 300;

export interface Exploration {
  tab: FencedTab;
  showing: Showing;
  mayChange: boolean;
  /** By `performance.now`. */
  deadline: number;
  onReport: (report: Report) => Promise<void>;
}

function move(name: string, order: Order): unknown {
  return Reflect.apply(Reflect.get(window, name), undefined, [order]);
}

/** Shows a page in the tab, and uses each of its controls, loading it afresh when some have gone before their turn. */
export async function explore(
  url: string,
  { tab, showing, mayChange, deadline, onReport }: Exploration,
): Promise<void> {
  let [spells, busyMs, asked] = [0, 0, 0];
  let limitMs: number | undefined;
  const hasTime = (): boolean => spells < MOST_SPELLS && busyMs < MOST_BUSY_MS && performance.now() < deadline;

  async function settle(arriving = tab.settle({ quietMs: QUIET_MS, limitMs })): Promise<void> {
    if (!(await arriving).settled) limitMs = IMPATIENT_MS;
    asked = showing.asked;
  }

  async function ask(frame: PageFrame | undefined, done: string[]): Promise<Report | undefined> {
    const start = performance.now();
    spells++;
    try {
      const order = { isHolding: showing.isHolding, mayChange, done };
      const report = reportSchema.parse(await tab.run(move, [EXPLORER_NAME, order], { frame, world: 'main' }));
      if (report.click) await tab.click({ ...report.click, frame });
      return report;
    } catch (error) {
      if (haltsJob(error)) throw error;
      // The frame has gone, runs no scripts, or is stuck in one. Its response has been read all the same.
      return undefined;
    } finally {
      busyMs += performance.now() - start;
    }
  }

  async function exhaust(frame: PageFrame | undefined, done: string[]): Promise<Report | undefined> {
    let hasRested = true;
    while (hasTime()) {
      const report = await ask(frame, done);
      if (!report) break;
      await onReport(report);
      if (report.next === 'end' && hasRested && !report.hasMoved) return report;
      // A request is judged by when it is made, so the page must be still before holding starts or ends.
      hasRested = report.next !== 'go on';
      if (hasRested || report.hasAsked || report.click || showing.asked > asked) await settle();
      if (report.next === 'hold' || report.next === 'release') showing.isHolding = report.next === 'hold';
    }
    return undefined;
  }

  let done: string[] = [];
  for (let reloads = 0; reloads <= MOST_RELOADS && hasTime(); reloads++) {
    Object.assign(showing, { isExpected: true, isHolding: false });
    await settle(tab.navigate(url, { quietMs: QUIET_MS, limitMs }));
    const last = await exhaust(undefined, done);
    if (reloads === 0) {
      const frames = (await tab.frames()).filter(({ isMain }) => !isMain);
      for (const frame of frames.slice(0, MOST_FRAMES)) await exhaust(frame, []);
    }
    if (!last?.hasLost || last.done.every((key) => done.includes(key))) return;
    done = [...done, ...last.done];
  }
}
