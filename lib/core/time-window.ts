import type { RulesOfEngagement } from './engagement.ts';

/** Why the rules of engagement allow no sending at `now`, or `undefined` when they do. */
export function closedBecause({ notBefore, notAfter, dailyHours }: RulesOfEngagement, now: Date): string | undefined {
  if (notBefore !== undefined && now.getTime() < notBefore)
    return `testing starts at ${new Date(notBefore).toISOString()}`;
  if (notAfter !== undefined && now.getTime() > notAfter) return `testing ended at ${new Date(notAfter).toISOString()}`;
  if (!dailyHours) return undefined;
  const { from, until } = dailyHours;
  const clock = now.toTimeString().slice(0, 5);
  // Hours such as 22:00 to 06:00 run over midnight.
  const open = from < until ? clock >= from && clock < until : clock >= from || clock < until;
  return open ? undefined : `testing is allowed only from ${from} to ${until}`;
}
