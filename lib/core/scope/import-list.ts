import type { ScopeRule } from '../engagement.ts';
import { PATTERN_RULE } from './pattern-rule.ts';
import type { Entry } from './preview.ts';
import { mentionsTarget, splitTargets, targetEntry } from './targets.ts';

/** `unclear` follows words that may or may not put what comes next out of scope. */
type Section = ScopeRule['effect'] | 'unclear';

const BULLET = /^(?:[•◦▪▫‣·●○■]\s*|(?:[-*+>–—]|\(?\d{1,4}[.)]|\(?[a-z]\))\s+)/;
const NOUN = '(?:targets?|assets?|hosts?|(?:sub)?domains?|urls?|ips?|systems?|sites?|items?|endpoints?|paths?)';
const OUT = '(?:out ?(?:side )?of ?scope|outside (?:the )?scope|not in scope|exclu(?:ded?|des|sions?)|oos)';
const OFF_LIMITS = '(?:off limits|(?:do not|don t) (?:test|scan|touch)|ineligible|not eligible)';
const OUT_HEADING = headingFor(`(?:${OUT}|${OFF_LIMITS})(?: from (?:the )?(?:scope|testing))?`);
const IN_HEADING = headingFor('(?:in ?scope|inclu(?:ded?|des|sions?))');
/** These carry on the section that they are in, since "Domains" is as likely under "Out of scope" as above it. */
const NEUTRAL_HEADING = new RegExp(`^(?:scope|${NOUN})$`);
const NEGATION = new RegExp(
  `\\b(?:${OUT}|${OFF_LIMITS}|out|not?|never|don t|except|excluding|avoid|forbidden|prohibited|(?:black|block|deny) ?list(?:ed)?|third part(?:y|ies))\\b`,
);

function headingFor(phrase: string): RegExp {
  return new RegExp(`^(?:the following )?(?:${NOUN} )?(?:(?:are|is) )?${phrase}(?: (?:the following )?${NOUN})?$`);
}

export function* readList(text: string): Generator<Entry> {
  let section: Section = 'include';
  for (const [raw] of text.matchAll(/[^\r\n\u2028\u2029]+/g)) {
    const written = raw.replace(/[\u200b\u200e\u200f\ufeff]/g, '').trim();
    const line = written.replace(BULLET, '');
    if (/^[-=_#,;"\s]*$|^\*{3,}$/.test(line)) continue;

    const heading = readHeading(line);
    if (heading === undefined) {
      yield* readLine(line, section);
      if (section === 'include' && hasNegation(line) && introducesWhatFollows(line)) section = 'unclear';
    } else {
      section = heading.effect ?? section;
      if (heading.rest !== '') yield* readLine(heading.rest, section);
    }
  }
}

function wordsOf(text: string): string {
  return (text.toLowerCase().match(/\p{L}+/gu) ?? []).join(' ');
}

/** Looks only at prose, so that a host such as no-reply.example.test says nothing. */
function hasNegation(line: string): boolean {
  const prose = line.split(/[\s,;()|]+/).filter((word) => !mentionsTarget(word));
  return NEGATION.test(wordsOf(prose.join(' ')));
}

function introducesWhatFollows(line: string): boolean {
  return !isVerbatim(line) && (line.endsWith(':') || !mentionsTarget(line));
}

function isVerbatim(line: string): boolean {
  return PATTERN_RULE.test(line) || /^rule:\s/i.test(line);
}

function readHeading(line: string): { effect?: ScopeRule['effect']; rest: string } | undefined {
  const colon = line.search(/:\**(\s|$)/);
  const label = colon === -1 ? line : line.slice(0, colon);
  const rest = colon === -1 ? '' : line.slice(colon).replace(/^:\**\s*/, '');
  if (mentionsTarget(label)) return undefined;
  const words = wordsOf(label);
  if (OUT_HEADING.test(words) || /^out of scope( \p{L}+){1,4}$/u.test(words)) return { effect: 'exclude', rest };
  if (IN_HEADING.test(words)) return { effect: 'include', rest };
  return NEUTRAL_HEADING.test(words) ? { rest } : undefined;
}

function readLine(line: string, section: Section): Entry[] {
  const targets = isVerbatim(line) ? [line.replace(/^rule:\s+/i, '')] : splitTargets(line.replace(/\s#\s.*/, ''));
  const isNegated = !isVerbatim(line) && (/^[!-]/.test(line) || hasNegation(line));
  if (!targets || (isNegated && section !== 'exclude')) return [notUnderstood(line, section, isNegated)];
  if (section === 'unclear') {
    const reason = 'A line above may put this out of scope. Put it under an "In scope" or "Out of scope" heading.';
    return [{ text: line, reason, effect: 'exclude' }];
  }
  return targets.map((text) => (isVerbatim(line) ? { effect: section, text } : targetEntry(section, text)));
}

function notUnderstood(line: string, section: Section, isNegated: boolean): Entry {
  const mayExclude = isNegated || section !== 'include';
  if (mentionsTarget(line)) {
    const heading = mayExclude ? 'Out of scope' : 'In scope';
    const reason = `This line holds more than rules. Put each rule alone on a line, under an "${heading}" heading.`;
    return { text: line, reason, effect: mayExclude ? 'exclude' : 'include' };
  }
  const reason = 'No host, URL or IP range was recognised. For a one-word host, write "rule: intranet".';
  return { text: line, reason, ...(mayExclude && { effect: 'exclude' }) };
}
