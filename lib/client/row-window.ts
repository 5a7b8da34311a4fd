import type { Range } from '../core/worker-api.ts';

/** Browsers cap an element's height. A longer list keeps this one, and each pixel scrolled passes more of it. */
const MAX_HEIGHT = 8_000_000;
const PAGE_ROWS = 50;

export interface RowWindow {
  /** The height of the element that scrolls. */
  height: number;
  /** Pixels of the list for each pixel scrolled. */
  scale: number;
  first: number;
  /** One past the last row to draw. */
  end: number;
  /** The rows to load: whole pages, with one to spare on each side. */
  range: Range;
}

export function rowWindow(total: number, rowHeight: number, scrollTop: number, viewport: number): RowWindow {
  const full = total * rowHeight;
  const height = Math.min(full, MAX_HEIGHT);
  const scale = full > height ? (full - viewport) / (height - viewport) : 1;
  const top = Math.floor((scrollTop * scale) / rowHeight);
  const rows = Math.ceil(viewport / rowHeight) + 1;
  const page = Math.max(0, Math.floor(top / PAGE_ROWS) - 1);
  return {
    height,
    scale,
    first: Math.max(0, top - 5),
    end: Math.min(total, top + rows + 5),
    range: { offset: page * PAGE_ROWS, limit: (Math.ceil(rows / PAGE_ROWS) + 3) * PAGE_ROWS },
  };
}

/** Ctrl with a letter is the browser's. */
export function isMoveKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return moveSelection(key, 0, 1, 1) !== undefined && !(key.length === 1 && (ctrlKey || metaKey));
}

/** Where a key moves the selection, or `undefined` for a key that does not. */
export function moveSelection(key: string, index: number, total: number, pageRows: number): number | undefined {
  const steps: Record<string, number> = {
    j: 1,
    J: 1,
    ArrowDown: 1,
    k: -1,
    K: -1,
    ArrowUp: -1,
    PageDown: pageRows,
    PageUp: -pageRows,
    End: total,
    Home: -total,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.max(0, Math.min(total - 1, index + step));
}
