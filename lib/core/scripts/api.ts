export interface ScriptApi {}

export interface ScriptState {}

export const INITIAL_SCRIPT_STATE: ScriptState = {};
