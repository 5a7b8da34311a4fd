import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ApprovalCard } from '../core/approval.ts';

const ARMING_MS = 600;
const TYPING_PAUSE_MS = 1000;

/**
 * False until the tester's hands have been still for a moment. A double click, a held key or the rest of a sentence
 * that was meant for whatever stood here before keeps a new card from taking any answer.
 */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useLayoutEffect(() => {
    if (armed) return undefined;
    const lifetime = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const wait = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => setArmed(true), ARMING_MS);
    };
    for (const type of ['keydown', 'pointerdown', 'pointerup']) {
      addEventListener(type, wait, { capture: true, signal: lifetime.signal });
    }
    wait();
    return () => {
      clearTimeout(timer);
      lifetime.abort();
    };
  }, [armed]);
  return armed;
}

/** The card to show. A new one takes the focus, so it waits for a pause in typing, and never displaces another. */
export function useShownCard(cards: readonly ApprovalCard[]): ApprovalCard | undefined {
  const [typing, setTyping] = useState(false);
  const shownId = useRef<string>(undefined);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const typed = (): void => {
      setTyping(true);
      clearTimeout(timer);
      timer = setTimeout(() => setTyping(false), TYPING_PAUSE_MS);
    };
    addEventListener('beforeinput', typed);
    return () => {
      clearTimeout(timer);
      removeEventListener('beforeinput', typed);
    };
  }, []);
  const card = cards.find(({ id }) => id === shownId.current) ?? (typing ? undefined : cards[0]);
  shownId.current = card?.id;
  return card;
}
