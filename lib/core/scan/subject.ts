import type { Insertion } from '../insertion/point.ts';
import type { RequestEdits } from '../request/order.ts';
import { snakeCase } from '../secrets/names.ts';
import { type Answer, hasFailed, matchIn, pageOf } from './answer.ts';
import type { Alike, Baseline } from './likeness.ts';
import { findMarker, type Markers } from './markers.ts';
import { type CheckText, type Proof, Skipped } from './probe.ts';
import type { Sender } from './sender.ts';
import type { Point } from './target.ts';

/** The digits between the characters show which of them came back, and how. `<` is last, since filters cut there. */
export const SPECIALS = `0'1"2\`3\\4>5<6`;
/** For where a quote stops the page from being made at all. */
const GENTLE_SPECIALS = '4>5<6';
const BROKE = /syntax ?error|error in your SQL|unterminated|unclosed quotation|unrecognized token|unexpected EOF/i;

export type Change = Omit<Insertion, 'point'>;

/** An answer to a value with a marker and special characters at its end. */
export interface Canary {
  answer: Answer;
  marker: string;
  specials: string;
}

export interface PointCheck extends CheckText {
  /** It sends nothing unless the subject gives it a reason to. */
  find(subject: Subject): Promise<Proof | undefined>;
}

export function editsFor(changes: readonly (readonly [Point, Change])[]): RequestEdits {
  const { headers = [], others = [] } = Object.groupBy(changes, ([{ kind }]) =>
    kind === 'header' ? 'headers' : 'others',
  );
  return {
    setHeaders: headers.map(([{ name }, { value }]) => [name, value]),
    insertions: others.map(([{ id }, change]) => ({ point: id, ...change })),
  };
}

async function sendCanary(sender: Sender, point: Point, specials: string): Promise<Canary> {
  const marker = sender.probe.markers.word();
  const answer = await sender.send(editsFor([[point, { value: point.value + marker + specials }]]));
  return { answer, marker, specials };
}

function isEchoed({ answer, marker }: Canary): boolean {
  return findMarker(pageOf(answer).text, marker) >= 0;
}

/** One point under audit, and what its first probe showed. The checks share it. */
export class Subject {
  readonly sender: Sender;
  readonly markers: Markers;
  readonly point: Point;
  readonly baseline: Answer;
  readonly alike: Alike;
  readonly varies: boolean;
  readonly canary: Canary;
  /** The canary that the application took best. */
  accepted: Canary;
  /** The canary got another answer than the true value does, or may have. */
  readonly changed: boolean;
  /** It caused an error. */
  readonly broke: boolean;

  private constructor(sender: Sender, point: Point, { answer, alike, varies }: Baseline, canary: Canary) {
    this.sender = sender;
    this.markers = sender.probe.markers;
    this.point = point;
    this.baseline = { ...answer, sent: point.value };
    this.alike = alike;
    this.varies = varies;
    this.canary = canary;
    this.accepted = canary;
    this.changed = (varies && point.role === 'input') || !alike(this.baseline, canary.answer);
    const isNewError = matchIn(canary.answer, BROKE) !== undefined && matchIn(answer, BROKE) === undefined;
    this.broke = hasFailed(canary.answer) || isNewError;
  }

  static async probe(sender: Sender, point: Point, baseline: Baseline): Promise<Subject> {
    const canary = await sendCanary(sender, point, SPECIALS);
    if (canary.answer.status === 0) throw new Skipped('the target gave no response to a probe');
    const subject = new Subject(sender, point, baseline, canary);
    const wasShown = point.value.length > 2 && pageOf(baseline.answer).shown.includes(point.value);
    const wasRefused = canary.answer.status >= 400 && canary.answer.status !== 404 && wasShown && !isEchoed(canary);
    if (subject.broke || wasRefused) subject.accepted = await sendCanary(sender, point, GENTLE_SPECIALS);
    return subject;
  }

  get writes(): boolean {
    return this.sender.target.writes;
  }

  get echoed(): boolean {
    return isEchoed(this.canary) || isEchoed(this.accepted);
  }

  /** `pattern` is held against the point's name in snake case. */
  isNamed(pattern: RegExp): boolean {
    return pattern.test(snakeCase(this.point.name));
  }

  /** A read that fails where nothing has failed before is given a second try. */
  async send(change: string | Change): Promise<Answer> {
    const edits = editsFor([[this.point, typeof change === 'string' ? { value: change } : change]]);
    const answer = await this.sender.send(edits);
    const isSurprise = hasFailed(answer) && !this.writes && !this.broke && !hasFailed(this.baseline);
    return isSurprise ? this.sender.send(edits) : answer;
  }
}
