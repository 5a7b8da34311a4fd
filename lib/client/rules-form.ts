import { type RulesOfEngagement, rulesOfEngagement } from '../core/engagement.ts';
import { fromTimeInput } from './format.ts';

/** The text of a form's field by name; empty for one that is missing or unticked. */
export type FormFields = (name: string) => string;

export function readRules(field: FormFields): RulesOfEngagement {
  const [from, until] = [field('dailyFrom'), field('dailyUntil')];
  if ((from === '') !== (until === '')) throw new Error('Give both ends of the daily hours, or neither.');
  const parsed = rulesOfEngagement.safeParse({
    requestsPerSecond: Number(field('requestsPerSecond')),
    inFlightPerHost: Number(field('inFlightPerHost')),
    maxRequests: Number(field('maxRequests')),
    backOff: field('backOff') !== '',
    identifyingHeader: field('identifyingHeader').trim() || undefined,
    notBefore: fromTimeInput(field('notBefore')),
    notAfter: fromTimeInput(field('notAfter')),
    dailyHours: from === '' ? undefined : { from, until },
  });
  if (!parsed.success) throw new Error(parsed.error.issues.map(({ message }) => message).join(' '));
  const { notBefore = -Infinity, notAfter = Infinity } = parsed.data;
  if (notAfter <= notBefore) throw new Error('The testing window must end after it starts.');
  return parsed.data;
}
