export interface ScanCapabilities {}

export interface ScanPlanning {}

export const scanHandlers = {};

export const scanPlanners = {};
