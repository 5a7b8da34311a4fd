export interface ScriptCapabilities {}

export interface ScriptPlanning {}

export const scriptHandlers = {};

export const scriptPlanners = {};
