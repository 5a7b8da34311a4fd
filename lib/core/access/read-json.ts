import { isVolatile } from '../compare/volatile.ts';
import { snakeCase } from '../secrets/names.ts';
import { isRecord, type Json } from '../select/json.ts';
import { type Fact, MOST_FACTS, type Reading } from './reading.ts';

const MAX_DEPTH = 40;
const ENVELOPE =
  /^(?:ok|success|status|status_code|code|result|page|pages|per_page|page_size|limit|offset|count|total_count|total_pages|has_more|version|typename)$/;
const ABOUT_THE_CALL =
  /^(?:meta|pagination|page_info|links|extensions|viewer|current_user|(?:requested|viewed|accessed)_by|(?:signed|logged)_in_as|requester|caller)$/;

function isFilled(value: Json | undefined): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(isFilled);
  return Boolean(value);
}

function declaresError(json: Json): boolean {
  if (!isRecord(json)) return false;
  const { error, errors, data, ok, success, authenticated, status, code, statusCode } = json;
  if ([ok, success, authenticated].includes(false)) return true;
  if (isFilled(error) || isFilled(errors)) return !isFilled(data) && Object.keys(json).length <= 8;
  const isFailure = (value: unknown): boolean =>
    /^(?:error|fail|failure|denied|forbidden|unauthori[sz]ed|40[134])$/i.test(String(value));
  return !('id' in json) && [status, code, statusCode].some(isFailure);
}

export function readJson(json: Json): Reading {
  const facts: Fact[] = [];
  const visit = (value: Json, path: readonly string[], inFrame: boolean): void => {
    if (facts.length >= MOST_FACTS || path.length > MAX_DEPTH || value === null) return;
    if (Array.isArray(value)) for (const item of value) visit(item, [...path, ''], inFrame);
    else if (typeof value === 'object') {
      for (const [key, item] of Object.entries(value))
        visit(item, [...path, key], inFrame || (path.length === 0 && isAboutTheCall(key, value)));
    } else {
      const keys = path.filter(Boolean);
      const label = keys.at(-1) ?? '';
      const isEnvelope = path.length === 1 && ENVELOPE.test(snakeCase(label));
      const isFrame = inFrame || isEnvelope || !value || value === true || isVolatile(label, false);
      facts.push({ text: String(value), label, place: keys.join('.'), role: isFrame ? 'frame' : 'data' });
    }
  };
  visit(json, [], false);
  const isShort = facts.length <= 6;
  return {
    facts,
    links: facts.map(({ text }) => text).filter((text) => /^(?:https?:\/)?\/\S*$/.test(text)),
    headings: facts.filter(({ place }) => isShort && /^(?:message|msg|detail|reason)$|^error/.test(place)).map(textOf),
    isError: declaresError(json),
  };
}

const textOf = ({ text }: Fact): string => text;

/** With nothing beside it, the viewer is what was asked for. */
function isAboutTheCall(key: string, record: object): boolean {
  return ABOUT_THE_CALL.test(snakeCase(key)) && Object.keys(record).length > 1;
}
