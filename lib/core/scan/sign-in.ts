import { operationOf } from '../access/samples.ts';
import { riskOfUrl } from '../crawl/url-risk.ts';
import type { HttpRequest } from '../exchange.ts';
import { loginOf } from '../identities/turns.ts';
import { snakeCase } from '../secrets/names.ts';
import { splitUrl } from '../site-map/template.ts';

const SIGNS_IN = /(?:^|_)(?:(?:log|sign)_?(?:in|on)|auth|authenticate|sessions?$|tokens?$)(?:_|$)/;
const DOES_MORE = /regist|sign_?up|password|forgot|recover/;

/** Whether it offers a user name to sign in with, and does nothing else. */
export function isSignIn(request: HttpRequest): boolean {
  const { origin, path } = splitUrl(request.url);
  const words = snakeCase(`${path} ${operationOf(request)}`);
  const isNamed = SIGNS_IN.test(words) && !DOES_MORE.test(words) && riskOfUrl(origin + path) !== 'destructive';
  return request.method === 'POST' && isNamed && loginOf(request) !== undefined;
}
