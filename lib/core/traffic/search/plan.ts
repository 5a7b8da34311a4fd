import type { Query, Term, TextField } from '../../query/query.ts';
import { matchParts, matchStreams } from './content-terms.ts';
import { Matcher } from './matcher.ts';
import { matchAnnotations, matchTraits, matchUrls, traitTest } from './row-terms.ts';
import { filterRows, type Run, type Selection } from './run.ts';

/** Narrows a selection to the rows that match, without changing the one it is given. */
interface Step {
  cost: number;
  apply(selection: Selection): Promise<Selection>;
}

type Place = Exclude<TextField, 'anywhere' | 'header' | 'body'> | 'annotation' | 'messages';

const COST = { column: 1, url: 10, headers: 100, requestBodies: 200, responseBodies: 1000 };
const PATTERN_FACTOR = 3;

function placesOf(field: TextField): Place[] {
  if (field === 'header') return ['req.header', 'res.header'];
  if (field === 'body') return ['req.body', 'res.body', 'messages'];
  if (field === 'anywhere') return ['method', 'annotation', 'url', ...placesOf('header'), ...placesOf('body')];
  return [field];
}

function without(selection: Selection, removed: Selection): Selection {
  const rest = selection.slice();
  for (let id = 0; id < rest.length; id++) {
    if (removed[id]) rest[id] = 0;
  }
  return rest;
}

function not(step: Step): Step {
  return { cost: step.cost, apply: async (selection) => without(selection, await step.apply(selection)) };
}

/** Cheap steps go first, so that costly ones see fewer rows. */
function all(steps: readonly Step[]): Step {
  const ordered = steps.toSorted((a, b) => a.cost - b.cost);
  return {
    cost: steps.reduce((sum, { cost }) => sum + cost, 0),
    async apply(selection) {
      let remaining = selection;
      for (const step of ordered) {
        if (remaining.includes(1)) remaining = await step.apply(remaining);
      }
      return remaining;
    },
  };
}

function any(steps: readonly Step[]): Step {
  const [only, ...others] = steps;
  return only && others.length === 0 ? only : not(all(steps.map(not)));
}

function placeStep(run: Run, matcher: Matcher, place: Place): Step {
  switch (place) {
    case 'url':
    case 'host':
    case 'path':
      return { cost: COST.url, apply: (selection) => matchUrls(run, selection, matcher, place) };
    case 'tag':
    case 'annotation':
      return { cost: COST.column, apply: (selection) => matchAnnotations(run, selection, matcher, place) };
    case 'req.header':
    case 'res.header':
      return { cost: COST.headers, apply: (selection) => matchParts(run, selection, matcher, place) };
    case 'req.body':
      return { cost: COST.requestBodies, apply: (selection) => matchParts(run, selection, matcher, place) };
    case 'res.body':
      return { cost: COST.responseBodies, apply: (selection) => matchParts(run, selection, matcher, place) };
    case 'messages':
      return { cost: COST.responseBodies, apply: (selection) => matchStreams(run, selection, matcher) };
    default:
      return { cost: COST.column, apply: (selection) => matchTraits(run, selection, matcher, place) };
  }
}

function termStep(run: Run, term: Term): Step {
  if (term.kind === 'text') {
    const matcher = new Matcher(term.needle, run.view.lens !== undefined, run.pace);
    const step = any(placesOf(term.field).map((place) => placeStep(run, matcher, place)));
    return 'pattern' in term.needle ? { ...step, cost: step.cost * PATTERN_FACTOR } : step;
  }
  const apply = (selection: Selection): Promise<Selection> =>
    filterRows(run, selection, (segment) => {
      if (term.kind === 'since') return (index) => (segment.startedAt[index] ?? 0) >= term.time;
      return traitTest(segment, ({ response: { status } = { status: 0 } }) => status >= term.min && status <= term.max);
    });
  return { cost: 0, apply };
}

export function plan(run: Run, query: Query): Step {
  switch (query.kind) {
    case 'and':
      return all(query.parts.map((part) => plan(run, part)));
    case 'or':
      return any(query.parts.map((part) => plan(run, part)));
    case 'not':
      return not(plan(run, query.part));
    default:
      return termStep(run, query);
  }
}
