import { type Values, valuesOf } from '../../core/fuzz/payloads.ts';
import type { PayloadList } from '../../core/fuzz/stored.ts';
import type { FuzzCapabilities, FuzzPlanning } from '../../tools/fuzz/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';
import { saveList } from './lists.ts';
import { planFuzzing } from './plan.ts';
import { runFuzzing } from './run.ts';

export function fuzzCapabilities(use: Use): Makers<FuzzCapabilities> {
  const { workspace } = use.desk;
  const { lens } = workspace.secrets;
  const masked = ({ payloads }: PayloadList): Values => {
    const values = valuesOf(payloads);
    return { length: values.length, at: (index) => lens.text(values.at(index) ?? '') };
  };
  return {
    payloadLists: () => ({
      list: async () =>
        (await workspace.payloadLists.list()).map((list) => ({ name: lens.text(list.name), values: masked(list) })),
      require: async (name) => masked(await workspace.payloadLists.require(name)),
    }),
    payloadListEditor: () => ({
      save: (name, payloads) => saveList(workspace, use.warrant.caller.actor, name, payloads),
    }),
    fuzzer: () => ({ run: () => runFuzzing(use) }),
  };
}

export function fuzzPlanning({ workspace }: Desk): FuzzPlanning {
  return { fuzzer: { plan: (args) => planFuzzing(args, workspace) } };
}
