export interface PageApi {}

export interface PageState {}

export const INITIAL_PAGE_STATE: PageState = {};
