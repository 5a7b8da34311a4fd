/** Linux only. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;

function read(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Of a process and its children, living and ended. */
export function cpuSeconds(pid: number): number {
  const own = (id: number | string): number =>
    (read(id, 'stat').split(') ').at(-1) ?? '')
      .split(' ')
      .slice(11, 15)
      .reduce((total, ticks) => total + Number(ticks), 0);
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean);
  return [pid, ...children].reduce((total: number, id) => total + own(id), 0) / TICKS_A_SECOND;
}

export function memoryMiB(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(pid, 'status'))?.[1]) / 1024;
}

/** Keeps this process, and what it starts from now on, off one core, which `give` hands to another process. */
export function reserveCore(): Disposable & { give(pid: number): void } {
  const pin = (pid: number, mask: bigint): void => {
    execFileSync('taskset', ['--all-tasks', '--pid', mask.toString(16), String(pid)]);
  };
  const all = BigInt(`0x${/Cpus_allowed:\s+(\S+)/.exec(read('self', 'status'))?.[1]?.replaceAll(',', '')}`);
  const others = all & (all - 1n);
  if (others === 0n) throw new Error('This benchmark needs two cores.');
  pin(process.pid, others);
  return { give: (pid) => pin(pid, all - others), [Symbol.dispose]: () => pin(process.pid, all) };
}
