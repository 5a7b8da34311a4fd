import { type Values, valuesOf } from './payloads.ts';
import { type FuzzJob, type FuzzMode, MAX_FUZZ_REQUESTS } from './stored.ts';

export interface Placed {
  point: string;
  value: string;
}

/** Which values go where in each request of a job. None is held in memory. */
export interface Schedule {
  count: number;
  at(index: number): Placed[];
}

export function scheduleOf({ points, lists, mode }: Pick<FuzzJob, 'points' | 'lists' | 'mode'>): Schedule {
  return scheduleFor(points, lists.map(valuesOf), mode);
}

/** Throws for a job that cannot be run. */
export function scheduleFor(points: readonly string[], lists: readonly Values[], mode: FuzzMode): Schedule {
  if (lists.length !== 1 && lists.length !== points.length) {
    throw new Error(`There are ${lists.length} lists for ${points.length} points. Give one for all, or one for each.`);
  }
  const columns = points.map((point, place) => {
    const values = lists[place] ?? lists[0] ?? [];
    if (values.length === 0) throw new Error(`The list for ${point} is empty.`);
    return { length: values.length, place: (index: number): Placed => ({ point, value: values.at(index) ?? '' }) };
  });
  const lengths = columns.map(({ length }) => length);
  if (mode === 'in_step' && new Set(lengths).size > 1) {
    throw new Error(`To go in step, the lists must be equally long. They have ${lengths.join(' and ')} values.`);
  }

  const schedules: Record<FuzzMode, Schedule> = {
    one_at_a_time: {
      count: lengths.reduce((sum, length) => sum + length, 0),
      at: (index) => {
        let rest = index;
        for (const { length, place } of columns) {
          if (rest < length) return [place(rest)];
          rest -= length;
        }
        return [];
      },
    },
    in_step: { count: lengths[0] ?? 0, at: (index) => columns.map(({ place }) => place(index)) },
    combinations: {
      count: product(lengths),
      at: (index) =>
        columns.map(({ length, place }, column) =>
          place(Math.floor(index / product(lengths.slice(column + 1))) % length),
        ),
    },
  };
  const schedule = schedules[mode];
  if (schedule.count > MAX_FUZZ_REQUESTS) {
    const [count, most] = [schedule.count, MAX_FUZZ_REQUESTS].map((number) => number.toLocaleString('en'));
    throw new Error(
      `That is ${count} requests, and a job can have at most ${most}. Use shorter lists or fewer points.`,
    );
  }
  return schedule;
}

function product(numbers: readonly number[]): number {
  return numbers.reduce((result, number) => result * number, 1);
}
