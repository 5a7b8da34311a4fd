import {
  askUserToAct,
  interactWithPage,
  navigatePage,
  planAskUserToAct,
  planInteractWithPage,
  planNavigatePage,
} from './drive.ts';
import { inspectStorage, listTabs, planScreenshot, readPageEvents, snapshotPage, takeScreenshot } from './read.ts';

export type { PageCapabilities, PagePlanning } from './needs.ts';

export const pageHandlers = {
  list_tabs: listTabs,
  snapshot_page: snapshotPage,
  inspect_storage: inspectStorage,
  read_page_events: readPageEvents,
  take_screenshot: takeScreenshot,
  navigate_page: navigatePage,
  interact_with_page: interactWithPage,
  ask_user_to_act: askUserToAct,
};

export const pagePlanners = {
  take_screenshot: planScreenshot,
  navigate_page: planNavigatePage,
  interact_with_page: planInteractWithPage,
  ask_user_to_act: planAskUserToAct,
};
