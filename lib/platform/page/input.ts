import { type DebugSession, sendCommand } from '../debugger.ts';
import { answered } from './evaluate.ts';

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};

export async function moveMouse(session: DebugSession, x: number, y: number): Promise<void> {
  await answered(sendCommand(session, 'Input.dispatchMouseEvent', { type: 'mouseMoved', x, y }));
}

export async function clickMouse(session: DebugSession, x: number, y: number): Promise<void> {
  const click = { x, y, button: 'left', clickCount: 1 } as const;
  // Sent together, since a move alone is held back until the next frame is drawn.
  await answered(
    Promise.all([
      sendCommand(session, 'Input.dispatchMouseEvent', { type: 'mouseMoved', x, y }),
      sendCommand(session, 'Input.dispatchMouseEvent', { type: 'mousePressed', ...click }),
      sendCommand(session, 'Input.dispatchMouseEvent', { type: 'mouseReleased', ...click }),
    ]),
  );
}

export async function insertText(session: DebugSession, text: string): Promise<void> {
  await answered(sendCommand(session, 'Input.insertText', { text }));
}

/** Throws for a key that cannot be pressed. Letter case makes no difference to a key's name. */
export function keyNamed(name: string): string {
  const key =
    name.length === 1 ? name : Object.keys(KEY_CODES).find((known) => known.toLowerCase() === name.toLowerCase());
  if (key === undefined) throw new Error(`Press one character, or one of ${Object.keys(KEY_CODES).join(', ')}.`);
  return key;
}

export async function pressKey(session: DebugSession, name: string): Promise<void> {
  const key = keyNamed(name);
  const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
  const windowsVirtualKeyCode = KEY_CODES[key] ?? (/[a-z\d ]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
  const event = { key, code: key.length > 1 ? key : undefined, windowsVirtualKeyCode };
  await answered(
    sendCommand(session, 'Input.dispatchKeyEvent', { type: text ? 'keyDown' : 'rawKeyDown', text, ...event }),
  );
  await answered(sendCommand(session, 'Input.dispatchKeyEvent', { type: 'keyUp', ...event }));
}
