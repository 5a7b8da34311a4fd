import { pageOf } from '../../core/describe/budget.ts';
import { quote } from '../../core/fuzz/digest.ts';
import { insertionPoints, MAX_POINTS } from '../../core/insertion/points.ts';
import type { Handler, Planner } from '../handler.ts';

export const listInsertionPoints: Handler<'list_insertion_points'> = async ({ id, offset = 0 }, { traffic }) => {
  const points = insertionPoints((await traffic.require(id)).request);
  return [
    ...pageOf(points, offset, (point) => `${point.id} = ${quote(point.value, 15)}`),
    ...(points.length === MAX_POINTS ? [`[Only the first ${MAX_POINTS} are listed.]`] : []),
  ].join('\n');
};

export const planFuzzRequest: Planner<'fuzz_request'> = (args, { fuzzer }) => fuzzer.plan(args);

export const fuzzRequest: Handler<'fuzz_request'> = (_, { fuzzer }) => fuzzer.run();
