import { bodyText } from '../body-text.ts';
import { type Exchange, headerValues, type HttpResponse, mediaType } from '../exchange.ts';
import { decodeLayer } from '../secrets/escapes.ts';
import { selectElements } from '../select/css.ts';
import { bodyFields } from '../site-map/fields.ts';

const MAX_BODY_BYTES = 1024 * 1024;
const MAX_TOKEN_LENGTH = 4096;

export interface Issued {
  /** `cookie`, `header`, `form field` or a JSON path. */
  place: string;
  value: string;
}

function inMarkup(text: string, name: string): string | undefined {
  try {
    const { attribs } =
      selectElements(text, 'input[name], meta[name]').find((element) => element.attribs.name === name) ?? {};
    return attribs?.value ?? attribs?.content;
  } catch {
    // One page that is nested too deeply is one sample less.
    return undefined;
  }
}

function find(response: HttpResponse, name: string): Issued | undefined {
  const { headers, body } = response;
  const cookie = headerValues(headers, 'set-cookie').findLast((line) => line.startsWith(`${name}=`));
  if (cookie !== undefined) return { place: 'cookie', value: cookie.slice(name.length + 1).split(';', 1)[0] ?? '' };
  const [header] = headerValues(headers, name);
  if (header !== undefined) return { place: 'header', value: header };
  const text = body.bytes.length > MAX_BODY_BYTES ? undefined : bodyText(response);
  if (!text?.includes(name)) return undefined;
  if (mediaType(headers).includes('html')) return { place: 'form field', value: inMarkup(text, name) ?? '' };
  const field = bodyFields({ headers, text: () => text }).find((other) =>
    [`.${name}`, `["${name}"]`].some((end) => other.name.endsWith(end)),
  );
  return field && { place: field.name, value: field.value.replace(/^"|"$/g, '') };
}

/** The value that the target handed out under this name. An echo of the request is not one. */
export function issuedToken({ request, response }: Exchange, name: string): Issued | undefined {
  const issued = response && find(response, name);
  if (!issued?.value || issued.value === 'deleted' || issued.value.length > MAX_TOKEN_LENGTH) return undefined;
  const sent = [request.url, ...request.headers.flat(), bodyText(request)].join('\n');
  const isEcho = sent.includes(issued.value) || decodeLayer(sent).includes(decodeLayer(issued.value));
  return isEcho ? undefined : issued;
}
