import type { MaskedExchange } from '../masked-exchange.ts';
import type { InsertionPoint } from './point.ts';
import { bodySpots, headerSpots, idGiver, type Spot, urlSpots } from './spots.ts';

type MaskedRequest = Pick<MaskedExchange['request'], 'url' | 'headers' | 'text'>;

export const MAX_POINTS = 10_000;

function* allPoints(request: MaskedRequest): Generator<InsertionPoint> {
  const idOf = idGiver();
  function* pointsIn(text: string, spots: Iterable<Spot>): Generator<InsertionPoint> {
    for (const spot of spots) {
      const { kind, name, start, end, spelling } = spot;
      yield { id: idOf(spot), kind, name, value: spelling.read(text.slice(start, end)) };
    }
  }
  const { url, headers } = request;
  const body = request.text() ?? '';
  const isCookie = ([name]: (typeof headers)[number]): number => Number(name.toLowerCase() === 'cookie');
  yield* pointsIn(url, urlSpots(url));
  yield* pointsIn(body, bodySpots(headers, body));
  for (const header of headers.toSorted((a, b) => isCookie(b) - isCookie(a)))
    yield* pointsIn(header[1], headerSpots(header));
}

/** Path, query, body, cookies, then headers. They are found in the masked request, so none begins or ends inside a secret. */
export function insertionPoints(request: MaskedRequest): InsertionPoint[] {
  return allPoints(request).take(MAX_POINTS).toArray();
}
