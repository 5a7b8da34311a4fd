import { counted, pageOf, shorten } from '../../core/describe/budget.ts';
import { quote } from '../../core/fuzz/digest.ts';
import { type Values, valuesOf } from '../../core/fuzz/payloads.ts';
import type { Handler } from '../handler.ts';

const VALUES_SHOWN = 3;

function firstValues(values: Values): string {
  const first = Array.from({ length: Math.min(values.length, VALUES_SHOWN) }, (_, index) => values.at(index) ?? '');
  return first.map((value) => quote(value, 12)).join(', ') + (values.length > VALUES_SHOWN ? ', …' : '');
}

export const listPayloadLists: Handler<'list_payload_lists'> = async ({ name, offset = 0 }, { payloadLists }) => {
  if (name !== undefined) {
    const values = await payloadLists.require(name);
    const indexes = Array.from({ length: values.length }, (_, index) => index);
    const lines = pageOf(indexes, offset, (index) => quote(values.at(index) ?? '', 100));
    return [counted(values.length, 'value'), ...lines].join('\n');
  }
  const lines = pageOf(
    await payloadLists.list(),
    offset,
    (list) => `${shorten(list.name, 100)} (${list.values.length}): ${firstValues(list.values)}`,
  );
  return lines.join('\n') || 'No lists are saved. Use save_payload_list, or give fuzz_request values or a range.';
};

export const savePayloadList: Handler<'save_payload_list'> = async ({ name, values, range }, { payloadListEditor }) => {
  const payloads = values ?? range;
  if (payloads === undefined || (values && range !== undefined)) throw new Error('Give either values or a range.');
  await payloadListEditor.save(name, payloads);
  return `Saved ${name}, with ${counted(valuesOf(payloads).length, 'value')}.`;
};
