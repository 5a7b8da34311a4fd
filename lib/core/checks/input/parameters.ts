import { bodyText } from '../../body-text.ts';
import { bodyFields, type Field, queryFields } from '../../site-map/fields.ts';
import type { View } from '../reading/view.ts';

const MAX_BODY_BYTES = 256 * 1024;

export function parametersOf({ url, request }: View): Field[] {
  const { length } = request.body.bytes;
  const hasFields = length > 0 && length <= MAX_BODY_BYTES;
  const inBody = hasFields ? bodyFields({ headers: request.headers, text: () => bodyText(request) }) : [];
  return [...queryFields(url.search), ...inBody];
}
