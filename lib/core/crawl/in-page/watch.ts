/* Each function in this folder is sent to the page as source, so it can use nothing from outside itself. */

export interface Watch {
  /** By target, then by event type: the source of the handlers. */
  listeners: WeakMap<EventTarget, Map<string, string>>;
  shadowRoots: WeakMap<Element, ShadowRoot>;
  /** Addresses that the page tried to go to. */
  departures: string[];
  /** How often the page has asked the network for something, and how often its elements or listeners have changed. */
  counts: { requests: number; changes: number };
  /** Runs what is waiting for a timer or for a scroll, and gives whether anything was. */
  hurry(): boolean;
  /** Hears an event before the page does, and is not taken for one of its listeners. */
  listenUnseen(type: string, listener: (event: Event) => void): void;
}

/** Runs before the page's scripts, to learn what they listen for and to keep them from leaving. */
export function watchPage(): Watch {
  // A longer timer is more likely an idle sign-out than a way on.
  const LONGEST_WAIT_MS = 15_000;
  const MOST_RUNS = 6;
  const listeners: Watch['listeners'] = new WeakMap();
  const shadowRoots: Watch['shadowRoots'] = new WeakMap();
  const departures: string[] = [];
  const counts = { requests: 0, changes: 0 };
  const waiting = new Map<unknown, { source: string; run: () => void }>();
  const runs = new Map<string, number>();

  function after<Owner extends object>(
    owner: Owner,
    name: keyof Owner,
    then: (self: unknown, args: unknown[], result: unknown) => void,
  ): void {
    const original = owner[name];
    if (typeof original !== 'function') return;
    const apply = (target: typeof original, self: unknown, args: unknown[]): unknown => {
      const result: unknown = Reflect.apply(target, self, args);
      then(self, args, result);
      return result;
    };
    Reflect.set(owner, name, new Proxy(original, { apply }));
  }

  const listen = window.addEventListener.bind(window);
  after(EventTarget.prototype, 'addEventListener', (self, [type, listener]) => {
    counts.changes++;
    const target = self instanceof EventTarget ? self : window;
    const known = listeners.get(target) ?? new Map<string, string>();
    const source = typeof listener === 'function' ? String(listener).slice(0, 2000) : '';
    listeners.set(target, known.set(String(type), `${known.get(String(type)) ?? ''}\n${source}`.slice(-4000)));
  });
  const observer = new MutationObserver((records) => {
    if (records.some(({ attributeName }) => !/^(?:class|style|aria-)/.test(attributeName ?? ''))) counts.changes++;
  });
  const everything = { subtree: true, childList: true, attributes: true };
  observer.observe(document, everything);
  after(Element.prototype, 'attachShadow', (host, _, root) => {
    if (!(host instanceof Element && root instanceof ShadowRoot)) return;
    shadowRoots.set(host, root);
    observer.observe(root, everything);
  });
  after(window, 'fetch', () => counts.requests++);
  after(XMLHttpRequest.prototype, 'send', () => counts.requests++);

  const clear = window.clearTimeout.bind(window);
  for (const name of ['setTimeout', 'setInterval'] as const) {
    const start = window[name].bind(window);
    Reflect.set(window, name, (handler: TimerHandler, ms = 0, ...args: unknown[]): number => {
      if (typeof handler !== 'function' || ms > LONGEST_WAIT_MS) return start(handler, ms, ...args);
      const run = (): void => {
        if (name === 'setTimeout') window.clearTimeout(id);
        Reflect.apply(handler, window, args);
      };
      const id = start(run, ms);
      waiting.set(id, { source: String(handler), run });
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    Reflect.set(window, name, (id?: number): void => {
      waiting.delete(id);
      clear(id);
    });
  }

  window.IntersectionObserver = class extends IntersectionObserver {
    override observe: (target: Element) => void;

    constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
      super(callback, options);
      this.observe = (target) => {
        super.observe(target);
        const run = (): void => {
          waiting.delete(run);
          const box = target.getBoundingClientRect();
          const boxes = { boundingClientRect: box, intersectionRect: box, rootBounds: box };
          callback([{ ...boxes, target, isIntersecting: true, intersectionRatio: 1, time: performance.now() }], this);
        };
        waiting.set(run, { source: `${String(callback)}${target.id}`, run });
      };
    }
  };

  // A form that posts is left to go, since only the network shows its request. The crawl holds it there.
  navigation.addEventListener('navigate', (event) => {
    if (event.formData) {
      counts.requests++;
      return;
    }
    departures.push(event.destination.url);
    if (!event.destination.sameDocument && !event.destination.url.startsWith('javascript:')) event.preventDefault();
  });
  window.open = (url) => {
    departures.push(URL.parse(url ?? '', document.baseURI)?.href ?? '');
    return null;
  };
  Object.assign(window, { alert: () => {}, print: () => {}, confirm: () => false, prompt: () => null });
  Object.assign(history, { back: () => {}, forward: () => {}, go: () => {} });

  function hurry(): boolean {
    const due = [...waiting].filter(([, { source }]) => (runs.get(source) ?? 0) < MOST_RUNS);
    for (const source of new Set(due.map(([, work]) => work.source))) runs.set(source, (runs.get(source) ?? 0) + 1);
    for (const [key, { run }] of due) {
      try {
        if (waiting.has(key)) run();
      } catch (error) {
        reportError(error);
      }
    }
    return due.length > 0;
  }

  return { listeners, shadowRoots, departures, counts, hurry, listenUnseen: (type, hear) => listen(type, hear, true) };
}
