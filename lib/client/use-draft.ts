import { useState } from 'preact/hooks';
import { recall, remember } from './remembered.ts';

/** Typed text that outlives its view until it is set to `''`. Give the component a new `key` for another name. */
export function useDraft(name: string): [text: string, setText: (text: string) => void] {
  const [text, setText] = useState(() => recall(name) ?? '');
  return [
    text,
    (typed) => {
      remember(name, typed);
      setText(typed);
    },
  ];
}
