import { shorten } from '../../core/describe/budget.ts';
import { NotNow } from '../../core/errors.ts';
import { digestOf, quote, type ShowPayload } from '../../core/fuzz/digest.ts';
import { extractorFor } from '../../core/fuzz/extract.ts';
import { fingerprintOf } from '../../core/fuzz/fingerprint.ts';
import { orderFor } from '../../core/fuzz/orders.ts';
import { outcomeOf } from '../../core/fuzz/outcomes.ts';
import { scheduleOf } from '../../core/fuzz/schedule.ts';
import { type FuzzAnswer, fuzzJob } from '../../core/fuzz/stored.ts';
import { keepingOwnCookies } from '../../core/insertion/own-cookies.ts';
import type { TaskResult } from '../../core/task.ts';
import { jobOf, type Use } from '../dispatch/use.ts';

const MAX_EXTRACTED_CHARS = 500;
const PAYLOAD_TOKENS = 40;

export async function runFuzzing(use: Use): Promise<string> {
  const { desk, warrant } = use;
  const steps = jobOf(use);
  const { lens } = desk.workspace.secrets;
  const job = fuzzJob.parse(warrant.binding);
  const schedule = scheduleOf(job);
  const extract = job.extract && extractorFor(job.extract);
  const isNamed = job.points.length > 1 && job.mode === 'one_at_a_time';

  const showPayload: ShowPayload = (index, tokens) => {
    const placed = schedule.at(index);
    const shown = quote(placed.map(({ value }) => lens.text(value)).join(' | '), tokens);
    return isNamed ? `${shorten(placed[0]?.point ?? '', 30)}=${shown}` : shown;
  };
  const digest = (results: readonly TaskResult[]): string => digestOf(results.map(outcomeOf), showPayload);

  // A request that cannot be sent uses none of the permit, and must not make room for one that was not reviewed.
  let reviewed = warrant.permit.requestsLeft;
  async function step(index: number): Promise<Omit<TaskResult, 'index'>> {
    if (reviewed-- <= 0) throw new NotNow('It has sent all the requests that were approved.');
    const placed = schedule.at(index);
    const order = await orderFor(job, placed);
    const { hops } = await desk.egress.send(order, false, {
      ...warrant,
      absorbable: (exchange) => keepingOwnCookies(exchange, placed),
    });
    const [{ id, response, error, durationMs }] = hops;
    const start = `#${id} ${showPayload(index, PAYLOAD_TOKENS)}`;
    if (!response) return { text: `${start} failed: ${error ?? 'no response'}`, group: 'failed', exchangeId: id };

    const { status, size } = response;
    const payloads = [...placed, ...(job.encode.length > 0 ? (order.edits.insertions ?? []) : [])];
    const print = fingerprintOf(
      response,
      payloads.map(({ value }) => value),
    );
    // Extraction undoes escapes, which can spell out a secret.
    const found = extract?.(response);
    const extracted = found && shorten(lens.text(found), MAX_EXTRACTED_CHARS);
    return {
      text: `${start} ${status} ${size}B${extracted === undefined ? '' : ` → ${JSON.stringify(extracted)}`}`,
      group: String(status),
      exchangeId: id,
      data: { ...print, status, size, durationMs, extracted } satisfies FuzzAnswer,
    };
  }

  steps.digestWith(digest);
  const indexes = Array.from({ length: schedule.count }, (_, index) => index);
  return digest(await steps.each(indexes, step));
}
