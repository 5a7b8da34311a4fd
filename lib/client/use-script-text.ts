import { useEffect, useRef, useState } from 'preact/hooks';
import { recall, remember } from './remembered.ts';

interface ScriptText {
  text: string;
  /** What the editor starts from. It starts again when `round` changes. */
  start: { text: string; round: number };
  edit: (text: string) => void;
}

export const draftName = (name: string): string => `script/${name.toLowerCase()}`;

/** The text in the editor. It follows the saved script until it is edited, and edits outlive the view. */
export function useScriptText(name: string, saved: string): ScriptText {
  const [start, setStart] = useState(() => ({ text: recall(draftName(name)) ?? saved, round: 0 }));
  const [text, setText] = useState(start.text);
  const followed = useRef(saved);
  useEffect(() => {
    if (text === followed.current && text !== saved) {
      setStart({ text: saved, round: start.round + 1 });
      setText(saved);
    } else remember(draftName(name), text === saved ? '' : text);
    followed.current = saved;
  }, [text, saved]);
  return { text, start, edit: setText };
}
