import { signal } from '@preact/signals';
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { errorMessage } from '../core/errors.ts';
import { connection } from './worker.ts';

/** False within a view that is behind another. */
export const InFront = createContext(true);

export const pageIsHidden = signal(document.hidden);
document.addEventListener('visibilitychange', () => (pageIsHidden.value = document.hidden));

export interface Loaded<T> {
  value?: T;
  error?: string;
}

/**
 * Loads again when an input changes or the worker restarts, keeping the last value meanwhile. One load runs at a
 * time, so a flood of changes costs one more load. What cannot be seen waits to load again until it can, so that
 * recording is not slowed for nothing. Give the component a `key` where an old value would mislead.
 */
export function useLoad<T>(load: () => Promise<T>, inputs: readonly unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const queue = useRef<{ next?: () => Promise<T>; running: boolean }>({ running: false }).current;
  const waits = (!useContext(InFront) || pageIsHidden.value) && 'value' in loaded;

  async function drain(): Promise<void> {
    queue.running = true;
    while (queue.next !== undefined) {
      const { next } = queue;
      queue.next = undefined;
      try {
        setLoaded({ value: await next() });
      } catch (error) {
        setLoaded(({ value }) => ({ value, error: errorMessage(error) }));
      }
    }
    queue.running = false;
  }

  useEffect(() => {
    queue.next = load;
    return () => (queue.next = undefined);
  }, [...inputs, connection.generation.value]);
  useEffect(() => {
    if (!queue.running && !waits) void drain();
  }, [...inputs, connection.generation.value, waits]);

  return loaded;
}

/** Counts the times that this window has got the focus, for what another window may have changed meanwhile. */
export function useFocusCount(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const focused = (): void => setCount((before) => before + 1);
    addEventListener('focus', focused);
    return () => removeEventListener('focus', focused);
  }, []);
  return count;
}

const SETTLE_MS = 200;

/** The value once it has stopped changing, for searches that run as the tester types. */
export function useSettled<T>(value: T, ms = SETTLE_MS): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
