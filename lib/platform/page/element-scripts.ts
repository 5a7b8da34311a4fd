/* These functions are sent to a page as source, and run in an isolated world. */

export interface ElementFacts {
  /** The names under which its value may be sent. */
  names: string[];
  /** What it would submit, if anything. */
  form?: { method: string; action: string };
  href?: string;
  /** It changes when the element comes to say something else. */
  words: string;
  /** The text that a key could edit. */
  content: string;
  /** Enter would break that text, not submit it. */
  isMultiline: boolean;
}

export function readElement(element: Element): ElementFacts | undefined {
  if (!element.isConnected) return undefined;
  const form = 'form' in element && element.form instanceof HTMLFormElement ? element.form : undefined;
  // A form's fields shadow its own properties.
  const said = (name: string): string | null | undefined =>
    element.getAttribute(`form${name}`) ?? (form && Element.prototype.getAttribute.call(form, name));
  const action = URL.parse(said('action') || location.href, document.baseURI)?.href ?? '';
  const isField = element.matches('textarea, select, [contenteditable]');
  const editor =
    element instanceof HTMLElement &&
    element.isContentEditable &&
    (element.closest<HTMLElement>('[contenteditable]') ?? document.body);
  const isTyped = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return {
    content: isTyped ? element.value : editor ? editor.innerText : '',
    isMultiline: !(element instanceof HTMLInputElement),
    names: ['name', 'id', 'formcontrolname', 'type'].flatMap((name) => element.getAttribute(name) || []),
    form: form && { method: said('method')?.toUpperCase() === 'POST' ? 'POST' : 'GET', action },
    href: element.getAttribute('href') ?? undefined,
    words: `${element.getAttribute('aria-label')} ${isField ? '' : element.textContent.slice(0, 200)}`,
  };
}

/** Scrolls to it, and gives a point at which a click would reach it. */
export async function findSpot(element: Element): Promise<{ x: number; y: number }> {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  // Input is routed by what was last drawn.
  await new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, 200);
  });
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  for (const target of [element, ...labels]) {
    const root = target.getRootNode();
    for (const { left, top, width, height } of target.getClientRects()) {
      const spot = { x: left + width / 2, y: top + height / 2 };
      if (target.contains((root instanceof ShadowRoot ? root : document).elementFromPoint(spot.x, spot.y))) return spot;
    }
  }
  throw new Error('That element is hidden, or something covers it. Call snapshot_page to see what.');
}

/** Throws unless it takes the focus, so that nothing is ever typed into another. */
export function focusOn(element: Element, selectsAll: boolean): void {
  if (element instanceof HTMLElement) element.focus();
  const root = element.getRootNode();
  if ((root instanceof ShadowRoot ? root : document).activeElement !== element)
    throw new Error('That element does not take the keyboard. It may be disabled or hidden.');
  if (!selectsAll) return;
  if (!element.matches(':read-write')) throw new Error('That element takes no text. Use click or select.');
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
}

/** Sets a list, or a field such as a date that takes no typed text. Gives false for any other element. */
export function setValue(element: Element, text: string): boolean {
  if (element instanceof HTMLSelectElement) {
    const wanted = text.trim().toLowerCase();
    const options = [...element.options];
    const option =
      options.find(({ label }) => label.trim().toLowerCase() === wanted) ?? options.find(({ value }) => value === text);
    if (!option) throw new Error('That list has no such option. Call snapshot_page to see them.');
    option.selected = true;
  } else if (element instanceof HTMLInputElement && /^(?:date|time|month|week|color|range)/.test(element.type)) {
    element.value = text;
    if (element.value === '' && text !== '')
      throw new Error('That field refused the text. Write a date as 2030-12-31.');
  } else return false;
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}

export function countElements(): number {
  return document.getElementsByTagName('*').length;
}

/** The addresses of the frames on show. It is empty for one of another origin, which may have gone anywhere. */
export function shownFrames(): string[] {
  const within = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((element) => (element.shadowRoot ? within(element.shadowRoot) : element));
  return within(document)
    .filter((element) => element.matches('iframe, frame, object, embed, fencedframe'))
    .filter((frame) => frame.checkVisibility() && frame.clientWidth * frame.clientHeight > 4)
    .map((frame): string => Reflect.get(frame, 'contentDocument')?.URL ?? '')
    .filter((url) => !/^(?:about|blob):/.test(url));
}
