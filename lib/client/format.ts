const numbers = new Intl.NumberFormat('en');
const zoneOffset = new Intl.DateTimeFormat('en', { timeZoneName: 'shortOffset' });

export function formatNumber(value: number): string {
  return numbers.format(value);
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** `2026-03-04 14:32:05`, in local time. */
export function formatTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

/** `GMT+2`: the offset at that moment, which daylight saving moves. */
export function formatZone(at: number): string {
  return zoneOffset.formatToParts(at).find(({ type }) => type === 'timeZoneName')?.value ?? '';
}

export function formatTimeWithZone(at: number): string {
  return `${formatTime(at)} ${formatZone(at)}`;
}

/** The value of a `datetime-local` input, and back. */
export function toTimeInput(at: number | undefined): string {
  return at === undefined ? '' : formatTime(at).slice(0, 16).replace(' ', 'T');
}

export function fromTimeInput(value: string): number | undefined {
  return value === '' ? undefined : new Date(value).getTime();
}

export function splitUrl(url: string): { host: string; path: string } {
  const parsed = URL.parse(url);
  return parsed === null ? { host: '', path: url } : { host: parsed.host, path: parsed.pathname + parsed.search };
}

/** `acme-shop-scope.txt` */
export function fileName(engagementName: string, ending: string): string {
  const words = engagementName.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.slice(0, 8), ending].join('-');
}
