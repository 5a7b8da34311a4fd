export interface FuzzApi {}

export interface FuzzState {}

export const INITIAL_FUZZ_STATE: FuzzState = {};
