import type { Actor } from '../../core/approval.ts';
import { isRange, valuesOf } from '../../core/fuzz/payloads.ts';
import { MAX_FUZZ_REQUESTS, type Payloads } from '../../core/fuzz/stored.ts';
import type { Workspace } from '../workspace.ts';

const MAX_LIST_CHARACTERS = 16_000_000;

export async function saveList(workspace: Workspace, actor: Actor, name: string, payloads: Payloads): Promise<void> {
  const { length } = valuesOf(payloads);
  if (length === 0) throw new Error('The list is empty. Give it at least one value.');
  if (length > MAX_FUZZ_REQUESTS) throw new Error(`A list can have at most ${MAX_FUZZ_REQUESTS} values. Split it.`);
  if ([payloads].flat().reduce((sum, value) => sum + value.length, 0) > MAX_LIST_CHARACTERS)
    throw new Error('A list can have at most 16 million characters. Split it.');
  if (isRange(name)) throw new Error('That name reads as a range. Choose another.');
  const author = actor === 'tester' ? 'tester' : 'agent';
  if (author === 'agent' && (await workspace.payloadLists.find(name))?.author === 'tester')
    throw new Error('The tester has a list of that name, and only they can replace it. Choose another name.');
  await workspace.payloadLists.save({ name, author, payloads });
}
