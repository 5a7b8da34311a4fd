import type { CheckText } from '../probe.ts';
import type { PointCheck } from '../subject.ts';
import { commandInjection } from './command-injection.ts';
import { corsTrust } from './cors-trust.ts';
import { domXss } from './dom-xss.ts';
import { headerInjection } from './header-injection.ts';
import { jwtUnverified } from './jwt-unverified.ts';
import { nosqlInjection } from './nosql-injection.ts';
import { pathTraversal } from './path-traversal.ts';
import { reflectedXss } from './reflected-xss.ts';
import { serverSideRequest } from './server-side-request.ts';
import { sqlInjection } from './sql-injection.ts';
import { storedXss } from './stored-xss.ts';
import { templateInjection } from './template-injection.ts';
import { uncheckedRedirect } from './unchecked-redirect.ts';

/** A value goes to one interpreter, and would mislead the checks for the others. So the first to find one ends these. */
export const INTERPRETER_CHECKS: readonly PointCheck[] = [
  commandInjection,
  sqlInjection,
  templateInjection,
  nosqlInjection,
  pathTraversal,
];

export const ADDRESS_CHECKS: readonly PointCheck[] = [uncheckedRedirect, headerInjection, serverSideRequest];

export const ACTIVE_CHECKS: readonly CheckText[] = [
  reflectedXss,
  storedXss,
  domXss,
  ...INTERPRETER_CHECKS,
  ...ADDRESS_CHECKS,
  corsTrust,
  jwtUnverified,
];
