import type { FuzzApi } from '../../core/fuzz/api.ts';
import { valuesOf } from '../../core/fuzz/payloads.ts';
import { rowsAsCsv } from '../../core/fuzz/rows.ts';
import { insertionPoints } from '../../core/insertion/points.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import { pageIn } from '../../core/worker-api.ts';
import type { Engine } from '../engine.ts';
import { resultRows } from './results.ts';

export function createFuzzApi(engine: Engine): FuzzApi {
  return {
    listInsertionPoints: async (id) => {
      const { workspace } = engine.engagements;
      return insertionPoints(maskExchange(await workspace.requireInScope(id), workspace.secrets.lens).request);
    },

    listPayloadLists: async () => {
      const lists = await engine.engagements.workspace.payloadLists.list();
      return lists.map(({ name, payloads }) => ({ name, count: valuesOf(payloads).length }));
    },
    getPayloadList: (name) => engine.engagements.workspace.payloadLists.require(name),
    deletePayloadList: (name) => engine.engagements.workspace.payloadLists.delete(name),

    listFuzzResults: async (taskId, sort, range) =>
      pageIn(await resultRows(engine.engagements.desk, taskId, sort), range),
    exportFuzzResults: async (taskId, sort) =>
      new Blob([rowsAsCsv(await resultRows(engine.engagements.desk, taskId, sort))], { type: 'text/csv' }),
  };
}
