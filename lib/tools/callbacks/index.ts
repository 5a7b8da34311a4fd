export interface CallbackCapabilities {}

export interface CallbackPlanning {}

export const callbackHandlers = {};

export const callbackPlanners = {};
