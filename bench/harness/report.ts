export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function timed<T>(work: () => Promise<T>): Promise<{ ms: number; value: T }> {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

export const figure = (value: number): string => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function heading(title: string): void {
  console.log(`\n## ${title}\n`);
}

export function line(work: string, ...columns: string[]): void {
  console.log([work.padEnd(44), ...columns.map((column) => column.padEnd(30))].join(' ').trimEnd());
}

export const verdict = (target: string, met: boolean): string => `${met ? 'met' : 'MISSED'}: ${target}`;

/** For times, where less is better. */
export function fasterThan(work: string, ours: number, peer: [name: string, ms: number], target?: number): void {
  const ratio = peer[1] / ours;
  const goal = target === undefined ? '' : verdict(`${target}×`, ratio >= target);
  line(work, `${figure(ours)} ms`, `${peer[0]} ${figure(peer[1])} ms`, `${figure(ratio)}× faster`, goal);
}

export function closeTo(work: string, ours: number, reference: [name: string, ms: number], target?: number): void {
  const ratio = ours / reference[1];
  const goal = target === undefined ? '' : verdict(`within ${target}×`, ratio <= target);
  line(work, `${figure(ours)} ms`, `${reference[0]} ${figure(reference[1])} ms`, `${figure(ratio)}× its time`, goal);
}
