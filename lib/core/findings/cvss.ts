import calculator from 'ae-cvss-calculator';
import type { Severity } from './finding.ts';

export interface CvssScore {
  /** With its prefix, in the standard's order, and without the metrics that are not defined. */
  vector: string;
  /** With the temporal, threat and environmental metrics, where the vector has any. */
  score: number;
  severity: Severity;
}

const VERSIONS = new Map<string, new () => calculator.Cvss3P0 | calculator.Cvss3P1 | calculator.Cvss4P0>([
  ['3.0', calculator.Cvss3P0],
  ['3.1', calculator.Cvss3P1],
  ['4.0', calculator.Cvss4P0],
]);
const EXAMPLE = 'CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N';
const MAX_LENGTH = 500;
const NOT_DEFINED = 'X';
/** A vector of version 4.0 is valid only with these last and in this order, which the library does not keep. */
const ORDER_AFTER_BASE = 'E CR IR AR MAV MAC MAT MPR MUI MVC MVI MVA MSC MSI MSA S AU R V RE U'.split(' ');

function refusal(cause: string): Error {
  return new Error(`The CVSS vector ${cause}. Write it like ${EXAMPLE}.`);
}

function severityOf(score: number): Severity {
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score >= 4) return 'medium';
  return score > 0 ? 'low' : 'info';
}

function parse(typed: string): { version: string; metrics: Map<string, string> } {
  if (typed.length > MAX_LENGTH) throw refusal(`is over ${MAX_LENGTH} characters long`);
  if (/^\s*[\d.]+\s*$/.test(typed)) throw refusal('is a score, and the metrics are needed');
  const parts = typed
    .toUpperCase()
    .replaceAll(/\s*:\s*/g, ':')
    .replace(/^\W*(?:CVSS:?\s*)?V?(\d(?:\.\d)?)\b/, 'CVSS:$1')
    .split(/[\s/,;()]+/)
    .filter((part) => part !== '');
  if (parts.length === 0) throw refusal('is empty');
  const metrics = new Map<string, string>();
  for (const part of parts) {
    const [, name, value] = /^([A-Z]+):([\w.]+)$/.exec(part) ?? [];
    if (name === undefined || value === undefined) throw refusal(`has "${part}", which is not METRIC:VALUE`);
    if (metrics.has(name)) throw refusal(`gives ${name} twice`);
    metrics.set(name, value);
  }
  const version = metrics.get('CVSS')?.replace(/^4$/, '4.0') ?? impliedVersion(metrics);
  metrics.delete('CVSS');
  return { version, metrics };
}

/** 3.0 has the metrics of 3.1, which replaced it. */
function impliedVersion(metrics: ReadonlyMap<string, string>): string {
  if (metrics.has('AT') || metrics.has('VC')) return '4.0';
  return metrics.has('AU') && !metrics.has('PR') ? '2.0' : '3.1';
}

function inStandardOrder(vector: string): string {
  const rank = (part: string): number => ORDER_AFTER_BASE.findIndex((name) => part.startsWith(`${name}:`));
  return vector
    .split('/')
    .toSorted((a, b) => rank(a) - rank(b))
    .join('/');
}

/** Throws an error that names what is wrong with the vector. */
export function scoreCvss(typed: string): CvssScore {
  const { version, metrics } = parse(typed);
  const Vector = VERSIONS.get(version);
  if (!Vector) throw refusal(`is of version ${version}, and only 3.0, 3.1 and 4.0 are scored`);
  const vector = new Vector();
  const missing: string[] = [];
  for (const [category, components] of vector.getRegisteredComponents()) {
    const required = category.name === 'base';
    for (const component of components) {
      const name = component.shortName;
      const given = metrics.get(name);
      metrics.delete(name);
      if (given === undefined) {
        if (required) missing.push(name);
        continue;
      }
      const allowed = component.values.filter(({ shortName, hide }) => (shortName === NOT_DEFINED ? !required : !hide));
      const value = allowed.find(({ shortName }) => shortName.toUpperCase() === given);
      if (!value)
        throw refusal(
          `has ${name}:${given}, but ${name} is one of ${allowed.map((each) => each.shortName).join(', ')}`,
        );
      vector.applyComponent(component, value);
    }
  }
  if (metrics.size > 0)
    throw refusal(`has ${[...metrics.keys()].join(', ')}, which version ${version} does not define`);
  if (missing.length > 0) throw refusal(`lacks ${missing.join(', ')}`);
  const score = vector.calculateScores().overall;
  const written = vector.toStringDefinedParts();
  return { vector: version === '4.0' ? inStandardOrder(written) : written, score, severity: severityOf(score) };
}
