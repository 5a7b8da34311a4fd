import { LATEST_TIME } from './reading.ts';

const HOUR_MS = 3_600_000;
const ZONE_STEP_MS = HOUR_MS / 4;
const WIDEST_OFFSET_MS = 14 * HOUR_MS;

/** Hours ahead of UTC. Names with several meanings, such as CST, IST and BST, are left out. */
const ZONES = new Map(
  Object.entries({
    '-10': 'HST',
    '-9': 'AKST',
    '-8': 'PST AKDT',
    '-7': 'PDT MST',
    '-6': 'MDT',
    '-5': 'EST CDT COT',
    '-4': 'EDT',
    '-3': 'BRT ART',
    '0': 'UTC GMT WET',
    '1': 'CET WEST WAT',
    '2': 'CEST EET SAST CAT',
    '3': 'EEST MSK EAT IDT TRT',
    '5': 'PKT',
    '7': 'ICT WIB',
    '8': 'SGT HKT AWST MYT PHT',
    '9': 'JST KST',
    '9.5': 'ACST',
    '10': 'AEST',
    '10.5': 'ACDT',
    '11': 'AEDT',
    '12': 'NZST',
    '13': 'NZDT',
  }).flatMap(([hours, names]) => names.split(' ').map((name) => [name, Number(hours) * HOUR_MS] as const)),
);

function offsetOf(zone: string): number | undefined {
  const [, sign, hours, minutes = 0] = /^(?:GMT|UTC)?([+-])(\d\d):?(\d\d)?$/.exec(zone) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) + Number(minutes) / 60) * HOUR_MS : ZONES.get(zone);
}

/** Reads Java's `Wed Jan 18 09:26:21 EET 2017`. Where the zone's name is unclear, the response's `Date` settles it. */
export function readBurpTime(text: string, dateHeader = ''): { time: number; doubt?: string } {
  const words = text.trim().replace(/\s+/g, ' ');
  const [, day, clock, zone = '', year] = /^\w{3} (\w{3} \d\d?) ([\d:]{8}) (\S{1,9}) (\d{4})$/.exec(words) ?? [];
  const local = year ? Date.parse(`${day} ${year} ${clock} UTC`) : Number.NaN;
  if (!(local > WIDEST_OFFSET_MS && local < LATEST_TIME - WIDEST_OFFSET_MS)) {
    return { time: Date.now(), doubt: 'The file gave no readable time, so the time of the import stands in.' };
  }
  const offset = offsetOf(zone) ?? Math.round((local - Date.parse(dateHeader)) / ZONE_STEP_MS) * ZONE_STEP_MS;
  if (Math.abs(offset) <= WIDEST_OFFSET_MS) return { time: local - offset };
  return { time: local, doubt: `The time zone ${zone} is unknown or ambiguous, so the time was read as UTC.` };
}
