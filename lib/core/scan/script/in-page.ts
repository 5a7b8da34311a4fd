/** These run in the fenced tab. They are sent as source, so they use nothing from outside themselves. */

export const SIGNAL_NAME = 'sidescopeAudit';
export const POLICY_SIGNAL = 'policy';

/** Tells of each marker that runs, and of each script that a policy stops. */
export function watchMarkers(signalName: string, policySignal: string): void {
  const signal = (text: string): void => Reflect.get(globalThis, signalName)?.(text);
  const count = (label: unknown): void => signal(String(label));
  // A page that silences its console must not silence the marker.
  Object.defineProperty(console, 'count', { get: () => count, set: () => {} });
  const onViolation = ({ disposition, effectiveDirective }: SecurityPolicyViolationEvent): void => {
    if (disposition === 'enforce' && /script|trusted/.test(effectiveDirective)) signal(policySignal);
  };
  addEventListener('securitypolicyviolation', onViolation, true);
}

/** Does what a user might to each element whose handler or link holds the marker. Gives whether there was any. */
export function useMarked(code: string): boolean {
  let used = false;
  for (const element of document.querySelectorAll('*')) {
    for (const { name, value } of element.attributes) {
      if (!value.includes(code) || !(element instanceof HTMLElement) || !element.checkVisibility()) continue;
      const isLink = /^(?:href|action|formaction)$/.test(name) && /^\s*javascript:/i.test(value);
      if (name.startsWith('on')) element.dispatchEvent(new Event(name.slice(2)));
      else if (!isLink) continue;
      else if (element instanceof HTMLFormElement) HTMLFormElement.prototype.submit.call(element);
      else element.click();
      used = true;
    }
  }
  return used;
}

export function postAsStranger(data: unknown): void {
  dispatchEvent(new MessageEvent('message', { data, origin: 'https://stranger.invalid', source: window }));
}
