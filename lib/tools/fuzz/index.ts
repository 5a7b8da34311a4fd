export interface FuzzCapabilities {}

export interface FuzzPlanning {}

export const fuzzHandlers = {};

export const fuzzPlanners = {};
