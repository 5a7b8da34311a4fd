import { type Header, withoutFragment } from '../../core/exchange.ts';
import { type ResponseHead, toHeaders, toResponseHead } from './web-request.ts';

/** One hop of a tab's request, as `webRequest` tells it: with real headers, but with no response body. */
export interface TabRequest {
  tabId: number;
  type: string;
  method: string;
  url: string;
  startedAt: number;
  endedAt: number;
  headers: Header[];
  upload?: chrome.webRequest.OnBeforeRequestDetails['requestBody'];
  response?: ResponseHead;
  error?: string;
  fromCache?: boolean;
}

interface Listener {
  started(request: TabRequest): void;
  /** Gets the same object as `started`, filled in. */
  ended(request: TabRequest): void;
}

const WEB = ['http://*/*', 'https://*/*'];
const WITHIN_PAGE = [
  'sub_frame',
  'stylesheet',
  'script',
  'image',
  'font',
  'object',
  'xmlhttprequest',
  'ping',
  'media',
  'other',
] as const;

function watch(filter: chrome.webRequest.RequestFilter, listener: Listener): Disposable {
  const { onBeforeRequest, onSendHeaders, onBeforeRedirect, onCompleted, onErrorOccurred } = chrome.webRequest;
  const open = new Map<string, TabRequest>();

  const begin = ({
    requestId,
    tabId,
    type,
    method,
    url,
    timeStamp,
    requestBody,
  }: chrome.webRequest.OnBeforeRequestDetails): undefined => {
    const request = {
      tabId,
      type,
      method,
      url: withoutFragment(url),
      startedAt: timeStamp,
      endedAt: timeStamp,
      headers: [],
      upload: requestBody,
    };
    open.set(requestId, request);
    listener.started(request);
  };
  const send = ({ requestId, requestHeaders }: chrome.webRequest.OnSendHeadersDetails): void => {
    const request = open.get(requestId);
    if (request) request.headers = toHeaders(requestHeaders);
  };
  const end = (
    details:
      | chrome.webRequest.OnCompletedDetails
      | chrome.webRequest.OnBeforeRedirectDetails
      | chrome.webRequest.OnErrorOccurredDetails,
  ): void => {
    const request = open.get(details.requestId);
    if (!request) return;
    open.delete(details.requestId);
    const outcome = 'statusCode' in details ? { response: toResponseHead(details) } : { error: details.error };
    listener.ended(Object.assign(request, outcome, { endedAt: details.timeStamp, fromCache: details.fromCache }));
  };

  onBeforeRequest.addListener(begin, filter, ['requestBody']);
  onSendHeaders.addListener(send, filter, ['requestHeaders', 'extraHeaders']);
  onBeforeRedirect.addListener(end, filter, ['responseHeaders', 'extraHeaders']);
  onCompleted.addListener(end, filter, ['responseHeaders', 'extraHeaders']);
  onErrorOccurred.addListener(end, filter);
  return {
    [Symbol.dispose]: () => {
      onBeforeRequest.removeListener(begin);
      onSendHeaders.removeListener(send);
      for (const event of [onBeforeRedirect, onCompleted, onErrorOccurred]) event.removeListener(end);
      for (const request of open.values())
        listener.ended(Object.assign(request, { error: 'It had not finished when it was recorded.' }));
      open.clear();
    },
  };
}

export function watchNavigations(listener: Listener): Disposable {
  return watch({ urls: WEB, types: ['main_frame'] }, listener);
}

export function watchBeaconsAndDownloads(tabId: number, listener: Listener): Disposable {
  return watch({ urls: WEB, tabId, types: ['ping', 'other'] }, listener);
}

export function watchWithinTab(tabId: number, listener: Listener): Disposable {
  return watch({ urls: WEB, tabId, types: [...WITHIN_PAGE] }, listener);
}
