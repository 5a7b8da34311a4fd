import type { Control } from './survey.ts';
import type { Watch } from './watch.ts';

/** Gives where to click with the real mouse, for a control that can tell it from a script's and can be reached. */
export type Aim = (control: Control) => { x: number; y: number } | undefined;

export function makeAim(watch: Watch): Aim {
  const MOST_CLICKS = 20;
  const CAN_TELL = /\.isTrusted\b|\.userActivation\b|\(["']:hover["']\)/;
  let clicks = 0;
  let aimedAt: Node | undefined;
  let hasInlineTest: boolean | undefined;

  // The page may shift before the click comes, and put another control under the mouse.
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    const keepToAim = (event: Event): void => {
      if (!event.isTrusted || !aimedAt) return;
      const isAstray = event.composedPath()[0] !== aimedAt;
      if (type === 'click') aimedAt = undefined;
      if (!isAstray) return;
      event.stopImmediatePropagation();
      event.preventDefault();
    };
    watch.listenUnseen(type, keepToAim);
  }

  return ({ element, handlers }) => {
    hasInlineTest ||= [...document.querySelectorAll('script')].some(({ text }) => CAN_TELL.test(text));
    const sources = [...handlers.values(), watch.listeners.get(document)?.get('click') ?? ''];
    if (clicks >= MOST_CLICKS || !(hasInlineTest || sources.some((source) => CAN_TELL.test(source)))) return undefined;
    // These open a part of the browser.
    if (element.matches('form,select,input:not([type=button],[type=submit],[type=checkbox],[type=radio])'))
      return undefined;
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    const { left, top, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    let hit = document.elementFromPoint(x, y);
    while (hit?.shadowRoot && hit !== hit.shadowRoot.elementFromPoint(x, y))
      hit = hit.shadowRoot.elementFromPoint(x, y);
    // A control inside this one has a label, and a risk, of its own.
    for (let part = hit; part !== element; part = part.parentElement)
      if (!part || part.matches('a,button,input,select,label,iframe,[onclick],[role]') || watch.listeners.has(part))
        return undefined;
    clicks++;
    aimedAt = hit ?? undefined;
    return { x, y };
  };
}
