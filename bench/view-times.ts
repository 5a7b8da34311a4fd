import type { Page } from 'playwright-core';
import { median } from './harness/report.ts';
import { openView, type Sidescope } from './harness/sidescope.ts';

const OPENINGS = 5;
/** A view counts as drawn at its last change before this long a silence. */
const SILENCE_MS = 1500;

/** Runs in the page, and gives the time from the start of its load to the frame that shows the chat's text box. */
function timeUntilUsable(): Promise<number> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('textarea')) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now()));
    });
    observer.observe(document, { subtree: true, childList: true });
  });
}

/** Runs in the page. With no tab to choose, the time is from the start of the page's load. */
function timeUntilDrawn([tab, silenceMs]: readonly [number | undefined, number]): Promise<number> {
  return new Promise((resolve) => {
    const start = tab === undefined ? 0 : performance.now();
    let changed = performance.now();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new MutationObserver(() => {
      changed = performance.now();
      clearTimeout(timer);
      timer = setTimeout(() => {
        observer.disconnect();
        resolve(changed - start);
      }, silenceMs);
    });
    observer.observe(document, { subtree: true, childList: true });
    if (tab !== undefined)
      document.querySelectorAll<HTMLElement>('[role=tablist][aria-label=Views] [role=tab]')[tab]?.click();
  });
}

async function timeOpening(page: Page, timer: string): Promise<number> {
  await using _ = await page.addInitScript(`globalThis.drawn = ${timer}`);
  const times: number[] = [];
  for (let round = 0; round < OPENINGS; round++) {
    const url = page.url();
    await page.goto('about:blank');
    await page.goto(url);
    times.push(await page.evaluate<number>('drawn'));
  }
  return median(times);
}

/** Each view is timed when it is first shown, so its code is loaded in that time too. */
export async function timeViews(sidescope: Sidescope): Promise<Map<string, number>> {
  await using browser = await sidescope.attach();
  const times = new Map<string, number>();
  for (const [name, file] of Object.entries({ popup: 'popup', settings: 'options', panel: 'sidepanel' })) {
    await using page = await openView(browser, `${file}.html`);
    const settled = `(${timeUntilDrawn.toString()})([undefined, ${SILENCE_MS}])`;
    times.set(`Opening the ${name}, until settled`, await timeOpening(page, settled));
    if (name === 'panel')
      times.set('Opening the panel, until usable', await timeOpening(page, `(${timeUntilUsable.toString()})()`));
  }
  const page = await openView(browser, 'sidepanel.html');
  await page.getByRole('tab', { name: 'Chat' }).waitFor();
  const names = await page.getByRole('tab', { includeHidden: true }).allTextContents();
  for (const [tab, name] of names.entries()) {
    if (tab > 0)
      times.set(
        `View: ${name.replace(/[\d+]+$/, '')}`,
        await page.evaluate(timeUntilDrawn, [tab, SILENCE_MS] as const),
      );
  }
  return times;
}
