import type { Header } from '../../core/exchange.ts';
import { type ResponseHead, toHeaders, toResponseHead } from './web-request.ts';

/** What `fetch` hides: the headers that really left, `Set-Cookie`, `Location`, and the cause of a failure. */
interface Observation extends Disposable {
  sentHeaders?: Header[];
  head: PromiseWithResolvers<ResponseHead>;
  failure: PromiseWithResolvers<string>;
}

const OWN_FETCHES: chrome.webRequest.RequestFilter = {
  urls: ['http://*/*', 'https://*/*'],
  tabId: -1,
  types: ['xmlhttprequest'],
};
const KEEP_IDLE_MS = 5000;

const observations = new Map<string, Observation>();
let users = 0;
let idle: ReturnType<typeof setTimeout> | undefined;

const find = (url: string): Observation | undefined => observations.get(url.slice(url.indexOf('#')));

function onSendHeaders({ url, requestHeaders }: chrome.webRequest.OnSendHeadersDetails): void {
  const observation = find(url);
  if (observation) observation.sentHeaders = toHeaders(requestHeaders);
}

function onHeadersReceived(details: chrome.webRequest.OnHeadersReceivedDetails): undefined {
  find(details.url)?.head.resolve(toResponseHead(details));
}

function onErrorOccurred({ url, error }: chrome.webRequest.OnErrorOccurredDetails): void {
  find(url)?.failure.resolve(error);
}

function stopListening(): void {
  chrome.webRequest.onSendHeaders.removeListener(onSendHeaders);
  chrome.webRequest.onHeadersReceived.removeListener(onHeadersReceived);
  chrome.webRequest.onErrorOccurred.removeListener(onErrorOccurred);
}

/** Listeners slow the whole browser, so they are there only while requests are being sent. */
export function keepListening(): Disposable {
  clearTimeout(idle);
  users++;
  if (!chrome.webRequest.onSendHeaders.hasListener(onSendHeaders)) {
    chrome.webRequest.onSendHeaders.addListener(onSendHeaders, OWN_FETCHES, ['requestHeaders', 'extraHeaders']);
    chrome.webRequest.onHeadersReceived.addListener(onHeadersReceived, OWN_FETCHES, [
      'responseHeaders',
      'extraHeaders',
    ]);
    chrome.webRequest.onErrorOccurred.addListener(onErrorOccurred, OWN_FETCHES);
  }
  return {
    [Symbol.dispose]: () => {
      if (--users === 0) idle = setTimeout(stopListening, KEEP_IDLE_MS);
    },
  };
}

export function observe(fragment: string): Observation {
  const observation: Observation = {
    head: Promise.withResolvers(),
    failure: Promise.withResolvers(),
    [Symbol.dispose]: () => void observations.delete(fragment),
  };
  observations.set(fragment, observation);
  return observation;
}
