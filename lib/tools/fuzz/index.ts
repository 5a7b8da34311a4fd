import { fuzzRequest, listInsertionPoints, planFuzzRequest } from './fuzz.ts';
import { listPayloadLists, savePayloadList } from './lists.ts';

export type { FuzzCapabilities, FuzzPlanning } from './needs.ts';

export const fuzzHandlers = {
  list_insertion_points: listInsertionPoints,
  list_payload_lists: listPayloadLists,
  save_payload_list: savePayloadList,
  fuzz_request: fuzzRequest,
};

export const fuzzPlanners = { fuzz_request: planFuzzRequest };
