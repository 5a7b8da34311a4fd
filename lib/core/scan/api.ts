export interface ScanApi {}

export interface ScanState {}

export const INITIAL_SCAN_STATE: ScanState = {};
