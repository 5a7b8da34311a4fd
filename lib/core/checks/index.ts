import type { Check } from './check.ts';
import { cookieNoHttpOnly } from './cookies/cookie-no-httponly.ts';

export const BUILT_IN_CHECKS: readonly Check[] = [cookieNoHttpOnly];
