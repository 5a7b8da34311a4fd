import type { Protocol } from 'devtools-protocol';
import { within } from '../../core/waiting.ts';
import { type DebugSession, sendCommand } from '../debugger.ts';

const ANSWER_S = 15;

export class PageBusy extends Error {}

/** A page that is stuck in a script or a dialog never answers. */
export async function answered<Result>(command: Promise<Result>): Promise<Result> {
  const answer = await within(
    ANSWER_S * 1000,
    command.then((result) => ({ result })),
  );
  if (answer) return answer.result;
  throw new PageBusy(`The page did not answer within ${ANSWER_S} s. It may be busy, or showing a dialog.`);
}

export function sourceOf<Args extends unknown[]>(work: (...args: Args) => unknown, ...args: Args): string {
  return `(${work.toString()})(${args.map((arg) => JSON.stringify(arg) ?? 'undefined').join()});`;
}

function valueOf<Result>({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Awaited<Result> {
  if (!exceptionDetails) return result.value;
  throw new Error(exceptionDetails.exception?.description?.split('\n', 1)[0] ?? exceptionDetails.text);
}

/** `work` is sent as source, so it can use nothing from outside itself. */
export async function evaluate<Args extends unknown[], Result>(
  { session, contextId }: { session: DebugSession; contextId?: number },
  work: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  const call = { expression: sourceOf(work, ...args), contextId, awaitPromise: true, returnByValue: true };
  return valueOf<Result>(await answered(sendCommand(session, 'Runtime.evaluate', call)));
}

/** The same, with a node of the page as the first argument. */
export async function evaluateOn<Args extends unknown[], Result>(
  { session, contextId }: { session: DebugSession; contextId: number },
  backendNodeId: number,
  work: (element: Element, ...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  const node = { backendNodeId, executionContextId: contextId };
  const { objectId } = (await answered(sendCommand(session, 'DOM.resolveNode', node))).object;
  const call = {
    objectId,
    functionDeclaration: work.toString(),
    arguments: [{ objectId }, ...args.map((value) => ({ value }))],
    awaitPromise: true,
    returnByValue: true,
  };
  return valueOf<Result>(await answered(sendCommand(session, 'Runtime.callFunctionOn', call)));
}
