import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** For the first field of a form that takes another view's place. When the form goes, what held it gets the focus. */
export function useFocusOnShow<Field extends HTMLElement>(): RefObject<Field | null> {
  const field = useRef<Field>(null);
  // A later effect could take the focus from a field that is already being typed in.
  useLayoutEffect(() => {
    const holder = field.current?.closest<HTMLElement>('[tabindex="-1"]');
    field.current?.focus();
    return () => queueMicrotask(() => document.activeElement === document.body && holder?.focus());
  }, []);
  return field;
}

/** A `ref` for text that may outgrow its box: the keyboard stops there only while there is something to scroll. */
export function stopIfScrolling(box: HTMLElement | null): void {
  if (box && box.scrollHeight > box.clientHeight) box.tabIndex = 0;
  else box?.removeAttribute('tabindex');
}
