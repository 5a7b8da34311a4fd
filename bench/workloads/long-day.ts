import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

export interface DayOptions {
  count: number;
  seed: number;
  /** 1 gives about 6 KB an exchange. */
  bodyScale: number;
}

const HOSTS = ['www.example.test', 'api.example.test', 'files.example.test', 'staff.example.test'];
const SYLLABLES =
  'ba be bo ca ce da de di el en er fa fi ga go in ka la le li lo ma me mi mo na ne no or pa pe ra re ri ro sa se si so ta te ti to un va ve za é ü ł'.split(
    ' ',
  );

/** Rare strings to search for. Each round of the benchmark takes another, so that no cache can answer. */
export const ROUNDS = ['alpha', 'bravo', 'delta'];

function* entries({ count, seed, bodyScale }: DayOptions): Generator<string> {
  let state = seed * 2_654_435_761 || 1;
  const random = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const int = (below: number): number => Math.floor(random() * below);
  const times = <T>(length: number, make: () => T): T[] => Array.from({ length: Math.ceil(length) }, make);
  const hex = (length: number): string => times(length, () => int(16).toString(16)).join('');
  const dictionary = times(8000, () => times(2 + int(3), () => SYLLABLES[int(SYLLABLES.length)]).join(''));
  const word = (): string => dictionary[Math.floor(dictionary.length ** random()) - 1] ?? '';
  const phrase = (length: number): string => times(length, word).join(' ');
  const bundles = times(30, () =>
    times(350 * bodyScale, () => `const ${word()}=(e,t)=>e.${word()}(t,"${phrase(3)}");`).join(''),
  );
  const sessions = times(25, () => hex(32));
  const named = (headers: Record<string, string>): object[] =>
    Object.entries(headers).map(([name, value]) => ({ name, value }));

  for (let index = 0; index < count; index++) {
    const needle = index % 5000 < ROUNDS.length ? `invoice-${ROUNDS[index % 5000]}-7731` : '';
    const kind = needle ? 1 : random();
    const bundle = int(bundles.length);
    const record = (): object => ({ id: int(1e7), title: phrase(4), updated: 1.79e9 + int(1e7), tags: times(2, word) });
    const [path, mimeType, text] =
      kind < 0.1
        ? [`/assets/app.${bundle}.js`, 'application/javascript', bundles[bundle] ?? '']
        : kind < 0.25
          ? [
              `/wiki/${encodeURIComponent(word())}`,
              'text/html',
              `<!doctype html>${times(60 * bodyScale, () => `<li><a href="/p/${int(1e4)}">${phrase(14)}</a></li>`).join('\n')}`,
            ]
          : [
              `/v2/${encodeURIComponent(dictionary[int(40)] ?? '')}/${int(1e6)}`,
              'application/json',
              JSON.stringify({ needle, data: times((3 + int(28)) * bodyScale, record) }),
            ];
    const host = HOSTS[int(HOSTS.length)] ?? '';
    const upload = kind > 0.85 ? { mimeType: 'application/json', text: JSON.stringify(record()) } : undefined;
    const time = new Date(1.79e12 + index * 300);
    const common = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1, bodySize: -1 };
    const request = {
      ...common,
      method: upload ? 'POST' : 'GET',
      url: `https://${host}${path}`,
      queryString: [],
      headers: named({
        Host: host,
        Accept: 'application/json, text/plain, */*',
        Cookie: `session=${sessions[Math.floor((index / count) * sessions.length)]}; theme=dark`,
        Referer: `https://${host}/board/${int(500)}`,
        'X-Client': needle ? `beta-${ROUNDS[index % 5000]}` : 'web/4.12',
      }),
      postData: upload,
    };
    const response = {
      ...common,
      status: [500, 404, 403][int(100)] ?? 200,
      statusText: '',
      redirectURL: '',
      headers: named({
        'Content-Type': `${mimeType}; charset=utf-8`,
        Date: time.toUTCString(),
        'X-Request-Id': hex(16),
      }),
      content: { size: Buffer.byteLength(text), mimeType, text },
    };
    const entry = {
      startedDateTime: time.toISOString(),
      time: 30,
      request,
      response,
      cache: {},
      timings: { send: 0, wait: 30, receive: 0 },
    };
    yield (index === 0 ? '' : ',') + JSON.stringify(entry);
  }
}

/** A seeded day of testing: API calls, pages and repeated scripts, in which no two responses share their headers. */
export async function writeLongDay(path: string, options: DayOptions): Promise<void> {
  function* har(): Generator<string> {
    yield '{"log":{"version":"1.2","creator":{"name":"long-day","version":"1"},"entries":[';
    yield* entries(options);
    yield ']}}';
  }
  await pipeline(har, createWriteStream(path));
}
