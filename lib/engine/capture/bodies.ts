import { boundedBody, textBody } from '../../core/body-text.ts';
import { errorMessage } from '../../core/errors.ts';
import { type Body, type Bytes, EMPTY_BODY, type Header, headerValue, joinBytes } from '../../core/exchange.ts';
import { within } from '../../core/waiting.ts';
import { type DebugSession, sendCommand } from '../../platform/debugger.ts';
import { type Extras, type Hop, isDownload } from './hop.ts';

/** A page that is paused or busy does not answer, and must not hold up the record. */
const ANSWER_MS = 20_000;

export function missing(why: string): Body {
  return { ...EMPTY_BODY, incomplete: why };
}

export function decodeBody(content: string, isBase64: boolean | undefined): Body {
  return isBase64 ? boundedBody(Uint8Array.fromBase64(content)) : textBody(content);
}

/** The browser drops the bytes of a file uploaded from disk without a word. Only the length gives it away. */
export function checkedUpload(body: Body, headers: readonly Header[]): Body {
  const declared = Number(headerValue(headers, 'content-length') ?? 0);
  if (body.incomplete || body.bytes.length >= declared) return body;
  return {
    ...body,
    incomplete: `the browser gave ${body.bytes.length} of ${declared} bytes; it leaves out files uploaded from disk`,
  };
}

async function ask(question: Promise<Body>): Promise<Body> {
  try {
    return (await within(ANSWER_MS, question)) ?? missing('the browser did not hand it over in time');
  } catch (error) {
    const reason = errorMessage(error).replace(/^\{.*"message":"(.*)"\}$/, '$1');
    return missing(`the browser did not keep it (${reason})`);
  }
}

export async function requestBody({ sent: { request } }: Hop, session: DebugSession, requestId: string): Promise<Body> {
  if (!request.hasPostData) return EMPTY_BODY;
  const parts = request.postDataEntries?.map(({ bytes }) => bytes) ?? [];
  const inline: Bytes[] = parts.flatMap((part) => (part === undefined ? [] : [Uint8Array.fromBase64(part)]));
  if (parts.length > 0 && inline.length === parts.length) return boundedBody(joinBytes(inline));
  const answer = sendCommand(session, 'Network.getRequestPostData', { requestId });
  const body = await ask(answer.then(({ postData, base64Encoded }) => decodeBody(postData, base64Encoded)));
  return body.bytes.length === 0 && inline.length > 0 ? { ...body, bytes: joinBytes(inline) } : body;
}

function declaredLength({ response }: Hop, extras: Extras): number | undefined {
  const headers = Object.entries(response?.headers ?? extras.response?.headers ?? {});
  const length = headerValue(headers, 'content-length');
  if (length === '0') return 0;
  return length === undefined || headerValue(headers, 'content-encoding') !== undefined ? undefined : Number(length);
}

export async function responseBody(hop: Hop, extras: Extras, session: DebugSession, requestId: string): Promise<Body> {
  const status = hop.response?.status ?? extras.response?.statusCode;
  const declared = declaredLength(hop, extras);
  const bodiless = status === undefined || [101, 204, 205, 304].includes(status) || hop.sent.request.method === 'HEAD';
  if (bodiless || declared === 0) return EMPTY_BODY;
  if (hop.redirected) return missing('the browser does not read the body of a redirect; replay the request to see it');

  const answer = sendCommand(session, 'Network.getResponseBody', { requestId });
  const body = await ask(answer.then(({ body: content, base64Encoded }) => decodeBody(content, base64Encoded)));
  const { length } = body.bytes;
  if (body.incomplete || length === declared) return body;
  if (isDownload(hop))
    return { ...body, incomplete: `it went on as a download, so there may be more than these ${length} bytes` };
  if (hop.error) return { ...body, incomplete: `the transfer ended with ${hop.error} after ${length} bytes` };
  if (hop.endedAt === undefined)
    return {
      ...body,
      incomplete: `the page had not read it to its end, so there may be more than these ${length} bytes`,
    };
  return declared !== undefined && length < declared
    ? { ...body, incomplete: `the browser kept ${length} of ${declared} bytes` }
    : body;
}
