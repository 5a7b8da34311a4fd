import type { LABELS, Risk } from '../labels.ts';
import type { ElementFacts } from '../read-element.ts';
import type { Watch } from './watch.ts';

export interface Control {
  element: Element;
  /** The same after a reload. It changes with the control's label or handlers. */
  key: string;
  label: string;
  /** The source of its handlers, by event type. */
  handlers: Map<string, string>;
  risk?: Risk;
}

export interface Survey {
  controls: Control[];
  /** Elements with attributes that have not been reported before. */
  elements: ElementFacts[];
  /** How many elements have ever been in the page. */
  count: number;
}

/** Gives a function that lists what can be used in the page now, shadow roots included. */
export function makeSurvey(watch: Watch, patterns: typeof LABELS): () => Survey {
  const MOST_ELEMENTS = 20_000;
  const MOST_TWINS = 3;
  const MOST_SIBLINGS = 15;
  const USED =
    /^(?:click|dblclick|auxclick|contextmenu|mouse|pointer|touch|key|focus|blur|change|input|submit|scroll|wheel|drag|drop|toggle)/;
  const CONTROLS =
    'form,button,summary,select,input[type=button],input[type=submit],input[type=image],input[type=checkbox],input[type=radio],' +
    'a:not([href]),a[href^="javascript:" i],a[href="#"],a[href=""],[role=button],[role=tab],[role^=menuitem],[role=link],' +
    '[role=option],[role=treeitem],[aria-haspopup],[aria-expanded],[tabindex="0"],[draggable=true],[data-action],[jsaction]';
  const reported = new Set<string>();
  const met = new WeakSet<Element>();
  const pointers = new WeakMap<Element, boolean>();
  let count = 0;

  function* within(root: Document | ShadowRoot): Generator<Element> {
    for (const element of root.querySelectorAll('*')) {
      yield element;
      const inner = element.shadowRoot ?? watch.shadowRoots.get(element);
      if (inner) yield* within(inner);
    }
  }

  function handlersOf(element: Element): Map<string, string> {
    const found = new Map(watch.listeners.get(element));
    const inline = ['click', 'dblclick', 'contextmenu', 'mouseover', 'mouseenter', 'mousedown', 'keydown', 'keyup'];
    const named = element.getAttributeNames().flatMap((name) => (name.startsWith('on') ? [name.slice(2)] : []));
    for (const type of [...inline, 'change', 'input', 'focus', 'submit', ...named]) {
      const handler: unknown = Reflect.get(element, `on${type}`);
      if (typeof handler === 'function') found.set(type, `${found.get(type) ?? ''}\n${String(handler).slice(0, 2000)}`);
    }
    // React listens at its root, and keeps each element's handlers on the element.
    const props = Object.entries(element).find(([key]) => /^__react(?:Props|EventHandlers)/.test(key))?.[1] ?? {};
    for (const [name, handler] of Object.entries(props))
      if (/^on[A-Z]/.test(name) && handler) found.set(name.slice(2).toLowerCase().replace('double', 'dbl'), '');
    return new Map(found.entries().filter(([type]) => USED.test(type)));
  }

  function lookOf(element: Element): Pick<ElementFacts, 'labels' | 'hints'> {
    const parts = [element, ...(element.childElementCount < 4 ? element.querySelectorAll('i,svg,img,span') : [])].slice(
      0,
      5,
    );
    const text = element.matches('form,select,textarea,script,style') ? '' : element.textContent.trim().slice(0, 100);
    const said = parts.flatMap((part) =>
      ['aria-label', 'title', 'alt', 'value'].map((name) => part.getAttribute(name)),
    );
    const labelled =
      element instanceof HTMLInputElement ? [...(element.labels ?? [])].map((one) => one.textContent) : [];
    return {
      labels: [text, ...said, ...labelled].flatMap((label) => (label ? [label.slice(0, 100)] : [])),
      hints: parts.map((part) => `${part.getAttribute('class') ?? ''} ${part.getAttribute('id') ?? ''}`).join(' '),
    };
  }

  function riskOf(element: Element): Risk | undefined {
    const words = (text: string): string =>
      text
        .toLowerCase()
        .replace(/[^\p{L}]+/gu, ' ')
        .trim();
    const { labels, hints } = lookOf(element);
    const says = (pattern: RegExp): boolean => labels.some((label) => pattern.test(words(label)));
    if (says(patterns.destructive) || patterns.destructiveIcon.test(words(hints.replace(/[A-Z]/g, ' $&'))))
      return 'destructive';
    if (says(patterns.changing) || element.matches('[role=switch]')) return 'changing';
    // Any field or button of a form may send it, so each is as risky as the form's first button.
    const form = element.closest('form');
    const button = form?.querySelector('button:not([type=button],[type=reset]),input[type=submit]');
    if (form?.querySelector('input[type=password],input[type=file],textarea')) return 'changing';
    return button && !element.closest('button,input[type=submit]') && !button.contains(element)
      ? riskOf(button)
      : undefined;
  }

  function isPointer(element: Element | null): boolean {
    if (!element) return false;
    const known = pointers.get(element) ?? getComputedStyle(element).cursor === 'pointer';
    pointers.set(element, known);
    return known;
  }

  function isControl(element: Element, handlers: Control['handlers']): boolean {
    if (element.matches('html,body,:disabled,[type=reset],[type=file]')) return false;
    const link = element.closest('a[href]');
    const href = link?.getAttribute('href') ?? '';
    // A link is followed by its address, unless a script of its own has more to do.
    if (link && !/^(?:#(?!!?\/)|javascript:|$)/i.test(href))
      return [...handlers.values()].some((source) => source.length > 30);
    if (handlers.size > 0 || element.matches(CONTROLS)) return true;
    const routes = ['hashchange', 'popstate'].some(
      (type) => watch.listeners.get(window)?.has(type) || Reflect.get(window, `on${type}`),
    );
    if (link) return link === element && (routes || watch.listeners.get(document)?.has('click') === true);
    if (element.closest('button,label,summary')) return false;
    const isDelegated = [element.parentElement, element.parentElement?.parentElement].some(
      (holder) => holder && !holder.matches('html,body') && watch.listeners.get(holder)?.has('click'),
    );
    return (
      (isDelegated && element.childElementCount === 0) || (isPointer(element) && !isPointer(element.parentElement))
    );
  }

  function checksum(text: string): number {
    let sum = 0;
    for (let index = 0; index < text.length; index++) sum = (sum * 31 + text.charCodeAt(index)) | 0;
    return sum;
  }

  return () => {
    const controls: Control[] = [];
    const elements: ElementFacts[] = [];
    const tally = new Map<string, number>();
    const nth = (kind: string): number => tally.set(kind, (tally.get(kind) ?? 0) + 1).get(kind) ?? 0;
    for (const element of within(document).take(MOST_ELEMENTS)) {
      if (!met.has(element)) count++;
      met.add(element);
      const tag = element.localName;
      const attributes = Object.fromEntries(
        [...element.attributes].map(({ name, value }) => [name, value.slice(0, 4000)]),
      );
      const written = Object.entries(attributes)
        .filter(([name]) => name !== 'class' && name !== 'id')
        .join();
      if (/[/.?]|href/.test(written) && reported.size < reported.add(tag + written).size)
        elements.push({ tag, attributes, ...lookOf(element) });

      const handlers = handlersOf(element);
      if (!isControl(element, handlers)) continue;
      // Cut between words, because a part of a secret would not be masked.
      const label = /^.{1,40}(?= |$)/.exec(lookOf(element).labels[0]?.replace(/\s+/g, ' ') ?? '')?.[0] ?? '';
      const family = `${tag} ${checksum([...handlers].join().replace(/\d+/g, ''))} ${attributes.type ?? ''}`;
      const kind = `${family} ${`${label} ${attributes.id} ${attributes.name} ${attributes.action}`.replace(/\d+/g, '')}`;
      const twin = nth(kind);
      const row = `${family} ${attributes.class} ${element.parentElement?.localName} ${element.parentElement?.getAttribute('class')}`;
      if (twin > MOST_TWINS || nth(row) > MOST_SIBLINGS) continue;
      controls.push({ element, key: `${kind} ${twin}`, label, handlers, risk: riskOf(element) });
    }
    return { controls, elements, count };
  };
}
