import type { SiteCookie } from '../../core/identities/stored.ts';

/*
 * These functions are sent as source, and run in every frame of a fenced page before its own scripts.
 * `key` names both the binding that reaches the worker and, with a suffix, the cookies in a keeper.
 */

/** What would reach the network, or outlive the page, without passing the debugger. It runs in workers too. */
export function removeSideDoors(): void {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker', 'fetchLater'])
    Reflect.deleteProperty(globalThis, name);
  Reflect.deleteProperty(Object.getPrototypeOf(navigator), 'serviceWorker');
  // What a page sends as it goes would leave after the debugger has let go of it.
  for (const type of ['pagehide', 'unload', 'visibilitychange'])
    addEventListener(type, (event) => event.stopImmediatePropagation(), true);
}

/** Gives the page's own window a name, in each of its frames. */
export function nameTop(name: string): void {
  let page: Window = self;
  while (page.parent !== page && page.parent !== self.top) page = page.parent;
  Object.defineProperty(self, name, { value: page, writable: true, configurable: true });
}

/** Lets the page act as if it had the tab to itself, and tells the worker what it says. */
export function standInForTab(key: string): void {
  const tell = (kind: string, text: string): void => Reflect.get(window, key)(JSON.stringify({ kind, text }));
  const dismissed = { alert: undefined, confirm: false, prompt: null };
  for (const [kind, answer] of Object.entries(dismissed)) {
    Reflect.set(window, kind, (message: unknown = '') => {
      tell(kind, String(message));
      return answer;
    });
  }
  addEventListener('message', ({ origin, data, isTrusted }) => {
    if (!isTrusted) return;
    try {
      tell('message', `from ${origin}: ${typeof data === 'string' ? data : JSON.stringify(data)}`);
    } catch {
      tell('message', `from ${origin}: a value that is not JSON`);
    }
  });
  if (parent !== top) return;
  Reflect.set(window, 'parent', window);
  // Only the worker knows whether another origin is in scope.
  navigation.addEventListener('navigate', (event) => {
    const { origin, href, protocol } = new URL(event.destination.url);
    if (!protocol.startsWith('http') || origin === location.origin || event.formData || !event.cancelable) return;
    event.preventDefault();
    tell('leaving', href);
  });
  const retarget = (event: Event): void => {
    const path = event.composedPath();
    const source = path.find((node) => node instanceof HTMLElement && node.matches('a, area, form'));
    const outer = event.type === 'submit' ? /^_(?:top|parent|blank)$/i : /^_(?:top|parent)$/i;
    if (!(source instanceof HTMLElement)) return;
    const target = source.getAttribute('target') ?? document.querySelector('base[target]')?.getAttribute('target');
    if (outer.test(target ?? '')) source.setAttribute('target', '_self');
  };
  for (const type of ['click', 'submit']) addEventListener(type, retarget, true);
}

/**
 * The browser gives such a frame no ordinary cookies, and the real ones are in the worker's jar. Scripts need them at
 * once, so each origin's are mirrored in a keeper: a hidden frame of that origin, beside the page.
 */
export function mirrorCookies(key: string): void {
  const kept = (): SiteCookie[] => {
    for (let index = 0; top && index < top.length; index++) {
      try {
        const cookies = Reflect.get(top[index] ?? {}, `${key}Cookies`);
        if (cookies) return cookies;
      } catch {
        // That frame is of another origin.
      }
    }
    return [];
  };
  const address = (): URL => new URL(location.protocol.startsWith('http') ? location.href : document.baseURI);
  const get = (): string =>
    kept()
      .filter(({ expires = Infinity }) => expires > Date.now())
      .filter(({ path }) => `${address().pathname}/`.startsWith(path.replace(/\/?$/, '/')))
      .map(({ name, value }) => (name === '' ? value : `${name}=${value}`))
      .join('; ');
  const set = (given: unknown): void => {
    const line = String(given);
    const attribute = (name: string): string | undefined =>
      new RegExp(`;\\s*${name}\\s*=([^;]*)`, 'i').exec(line)?.[1]?.trim();
    const [, name = '', value = ''] = /^\s*(?:([^=;]*?)\s*=)?\s*([^;]*)/.exec(line) ?? [];
    const path = attribute('path') || address().pathname.replace(/\/[^/]*$/, '') || '/';
    const age = attribute('max-age');
    const expires = age ? Date.now() + Number(age) * 1000 : Date.parse(attribute('expires') ?? '');
    const cookies = kept();
    const old = cookies.findIndex((cookie) => cookie.name === name && cookie.path === path);
    const cookie = { name, value: value.trim(), path, expires: Number.isNaN(expires) ? undefined : expires };
    cookies[old < 0 ? cookies.length : old] = cookie;
    Reflect.get(window, key)(JSON.stringify({ kind: 'cookie', text: line, url: address().href }));
  };
  Object.defineProperty(Document.prototype, 'cookie', { get, set, configurable: true, enumerable: true });
  Reflect.deleteProperty(window, 'cookieStore');
}
