import type { Environment } from '../models/settings.ts';

export interface Settings {
  /** How many proxies stand before the server, each adding its client to `X-Forwarded-For`. */
  proxies: number;
  /** Requests a second, for each account. */
  accountRate: number;
  accountStreams: number;
  /** How long a client may leave a response unread. */
  stallSeconds: number;
  drainSeconds: number;
  retentionDays: number | undefined;
  metricsToken: string | undefined;
}

const SHORTEST_METRICS_TOKEN = 16;

export function readSettings(env: Environment, behindProxy: boolean): Settings {
  const read = (variable: string): string | undefined => env[variable]?.trim() || undefined;
  const count = (variable: string, lowest: number): number | undefined => {
    const typed = read(variable);
    if (typed === undefined) return undefined;
    if (/^\d{1,6}$/.test(typed) && Number(typed) >= lowest) return Number(typed);
    throw new Error(`${variable} is "${typed}", but must be a whole number from ${lowest} to 999999, or unset.`);
  };

  const metricsToken = read('SIDESCOPE_METRICS_TOKEN');
  if (metricsToken && (metricsToken.length < SHORTEST_METRICS_TOKEN || /[^!-~]/.test(metricsToken))) {
    throw new Error(
      `SIDESCOPE_METRICS_TOKEN must have ${SHORTEST_METRICS_TOKEN} or more ASCII characters, and no space.`,
    );
  }
  return {
    proxies: count('SIDESCOPE_PROXIES', 0) ?? (behindProxy ? 1 : 0),
    accountRate: count('SIDESCOPE_ACCOUNT_RATE', 1) ?? 500,
    accountStreams: count('SIDESCOPE_ACCOUNT_STREAMS', 2) ?? 200,
    stallSeconds: count('SIDESCOPE_STALL_SECONDS', 1) ?? 30,
    drainSeconds: count('SIDESCOPE_DRAIN_SECONDS', 0) ?? 5,
    retentionDays: count('SIDESCOPE_RETENTION_DAYS', 1),
    metricsToken,
  };
}
