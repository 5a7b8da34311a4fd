/** Linux only. */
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
