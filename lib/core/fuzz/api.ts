import type { Page, Range } from '../worker-api.ts';
import type { InsertionPoint } from '../insertion/point.ts';
import type { PayloadList } from './stored.ts';

export interface ListSummary {
  name: string;
  count: number;
}

/** One request of a fuzzing task, with the real payload. */
export interface FuzzRow {
  /** Its place in the order of sending, from 1. */
  number: number;
  /** From 1 for the smallest. */
  cluster: number;
  /** How many results its cluster has. */
  alike: number;
  payload: string;
  exchangeId?: number;
  status?: number;
  size?: number;
  durationMs?: number;
  /** What was extracted, or why there is no response. */
  note?: string;
}

export interface FuzzSort {
  column: Exclude<keyof FuzzRow, 'alike' | 'exchangeId'>;
  descending: boolean;
}

export interface FuzzApi {
  /** With masked values, since ids are those of the masked request. */
  listInsertionPoints(exchangeId: number): Promise<InsertionPoint[]>;
  listPayloadLists(): Promise<ListSummary[]>;
  getPayloadList(name: string): Promise<PayloadList>;
  deletePayloadList(name: string): Promise<void>;
  listFuzzResults(taskId: string, sort: FuzzSort, range: Range): Promise<Page<FuzzRow>>;
  exportFuzzResults(taskId: string, sort: FuzzSort): Promise<Blob>;
}
