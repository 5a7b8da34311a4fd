import type { Aim } from './aim.ts';
import type { Control } from './survey.ts';
import type { Watch } from './watch.ts';

export interface Hands {
  /** `turn` counts the times that it has been used before. Gives a spot if it is left to a real click there. */
  use(control: Control, turn: number): ReturnType<Aim>;
  /** Scrolls to the end, and presses the keys that the whole page listens for. */
  stir(): void;
}

/** The events are made by script, so they reach a control that is hidden, covered or out of view. */
export function makeHands(watch: Watch, fill: (field: Element) => void, aim: Aim): Hands {
  const CODES: Record<string, number> = { Enter: 13, ArrowDown: 40, ' ': 32 };
  const init = { bubbles: true, cancelable: true, composed: true, view: window };

  function mouse(target: EventTarget, types: string, more: MouseEventInit = {}): void {
    for (const type of types.split(' ')) {
      const Kind = type.startsWith('pointer') ? PointerEvent : MouseEvent;
      target.dispatchEvent(new Kind(type, { ...init, bubbles: !type.endsWith('enter'), isPrimary: true, ...more }));
    }
  }

  function plain(target: EventTarget, types: string): void {
    for (const type of types.split(' ')) target.dispatchEvent(new Event(type, init));
  }

  function keys(target: EventTarget, handlers: Map<string, string> | undefined): void {
    const sources = ['keydown', 'keypress', 'keyup'].flatMap((type) => handlers?.get(type) ?? []);
    if (sources.length === 0) return;
    const named = sources.join().matchAll(/\.key\s*===?\s*["'](?!Delete|Backspace|Escape)([^"']{1,12})["']/g);
    for (const key of new Set(['Enter', ...named.map(([, name = '']) => name).take(8)])) {
      const keyCode = CODES[key] ?? key.toUpperCase().charCodeAt(0);
      for (const type of ['keydown', 'keypress', 'keyup'])
        target.dispatchEvent(new KeyboardEvent(type, { ...init, key, code: key, keyCode, which: keyCode }));
    }
  }

  function drag(element: Element): void {
    const dataTransfer = new DataTransfer();
    const fire = (target: Element, type: string): boolean =>
      target.dispatchEvent(new DragEvent(type, { ...init, dataTransfer }));
    const zones = [...document.querySelectorAll('*')].filter(
      (zone) =>
        (watch.listeners.get(zone)?.has('drop') || Reflect.get(zone, 'ondrop')) &&
        !/trash|delete|remove/i.test(zone.outerHTML.slice(0, 300)),
    );
    fire(element, 'dragstart');
    for (const zone of zones.slice(0, 3)) for (const type of ['dragenter', 'dragover', 'drop']) fire(zone, type);
    fire(element, 'dragend');
  }

  function fillAround(element: Element): HTMLFormElement | undefined {
    const form = (element instanceof HTMLButtonElement ? element.form : element.closest('form')) ?? undefined;
    const near = element.parentElement?.parentElement ?? element.parentElement ?? element;
    const loose = near.querySelectorAll('input:not(form *,[type=checkbox],[type=radio]),textarea:not(form *)');
    for (const field of form ? form.querySelectorAll('input,select,textarea') : [...loose].slice(0, 10)) fill(field);
    if (form) {
      // What cannot be filled in must not keep the request from being seen, and it must be seen in this frame.
      form.toggleAttribute('novalidate', true);
      form.removeAttribute('target');
      element.removeAttribute('formtarget');
    }
    return form;
  }

  /** Through the prototype, because a field's name hides a form's method of that name. */
  function submit(form: HTMLFormElement | undefined): void {
    if (form) HTMLFormElement.prototype.requestSubmit.call(form);
  }

  function use(control: Control, turn: number): ReturnType<Aim> {
    const form = fillAround(control.element);
    const isClicked = control.handlers.keys().every((type) => /^(?:click|mouse|pointer)/.test(type));
    const spot = isClicked ? aim(control) : undefined;
    if (!spot) actOn(control, turn, form);
    return spot;
  }

  function actOn({ element, handlers }: Control, turn: number, form: HTMLFormElement | undefined): void {
    const listens = (pattern: RegExp): boolean => handlers.keys().some((type) => pattern.test(type));
    if (element === form) {
      const hasButton = form.querySelector(
        'button:enabled:not([type=button],[type=reset]),input:enabled:is([type=submit],[type=image])',
      );
      return hasButton ? undefined : submit(form);
    }
    mouse(element, 'pointerover pointerenter mouseover mouseenter pointermove mousemove');
    if (listens(/^focus/)) plain(element, 'focus focusin');
    if (element instanceof HTMLSelectElement) {
      element.selectedIndex = (turn + 1) % element.length;
      plain(element, 'input change');
      if (handlers.size === 0 && form?.getAttribute('method')?.toLowerCase() !== 'post') submit(form);
      return;
    }
    if (element.matches('input:not([type=checkbox],[type=radio]),textarea')) fill(element);
    mouse(element, 'pointerdown mousedown', { buttons: 1 });
    // A library that hears a touch ignores the mouse for a while.
    const isTouched = listens(/^touch/) && !listens(/^click|^mouse|^pointer/);
    if (isTouched) plain(element, 'touchstart');
    // As a long press.
    if (listens(/down$|^touchstart/)) watch.hurry();
    mouse(element, 'pointerup mouseup');
    if (isTouched) plain(element, 'touchend');
    mouse(element, 'click', { detail: 1 });
    if (listens(/^dblclick/)) mouse(element, 'dblclick', { detail: 2 });
    if (listens(/^contextmenu|^auxclick/)) mouse(element, 'contextmenu auxclick', { button: 2 });
    keys(element, handlers);
    if (listens(/^scroll|^wheel/)) {
      element.scrollTop = element.scrollHeight;
      plain(element, 'scroll');
      element.dispatchEvent(new WheelEvent('wheel', { ...init, deltaY: 500 }));
    }
    if (listens(/^dragstart/) || element.matches('[draggable=true]')) drag(element);
    if (listens(/^blur|^focusout/)) plain(element, 'blur focusout');
  }

  function stir(): void {
    scrollTo({ top: document.documentElement.scrollHeight, behavior: 'instant' });
    plain(document, 'scroll');
    const body = document.body ?? document.documentElement;
    mouse(body, 'mousemove');
    for (const target of [window, document, body]) keys(body, watch.listeners.get(target));
  }

  return { use, stir };
}
