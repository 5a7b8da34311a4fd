export interface PageCapabilities {}

export interface PagePlanning {}

export const pageHandlers = {};

export const pagePlanners = {};
