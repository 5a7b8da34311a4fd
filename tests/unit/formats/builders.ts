import { readBurp } from '../../../lib/core/formats/burp-read.ts';
import { readHar } from '../../../lib/core/formats/har-read.ts';
import { writeHar } from '../../../lib/core/formats/har-write.ts';
import { DamagedFile } from '../../../lib/core/formats/reading.ts';

export const bytesOf = (content) => new Uint8Array(Buffer.from(content));
export const textOf = ({ body }) => Buffer.from(body.bytes).toString();
export const pairs = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

export function entry({ request = {}, response = {}, ...rest } = {}) {
  return {
    startedDateTime: '2024-05-22T08:41:18.352-04:00',
    time: 12,
    request: { method: 'GET', url: 'https://shop.example.test/', headers: [], ...request },
    response: {
      status: 200,
      statusText: 'OK',
      httpVersion: 'HTTP/1.1',
      headers: [],
      content: { size: 0 },
      ...response,
    },
    ...rest,
  };
}

export const har = (...entries) => JSON.stringify({ log: { version: '1.2', entries } });

function burpItem({ request, response = '', base64 = true, time = 'Wed Jan 18 09:26:21 EET 2017', comment = '' }) {
  const message = (name, content) =>
    `<${name} base64="${base64}"><![CDATA[${base64 ? Buffer.from(content).toString('base64') : content}]]></${name}>`;
  return `<item>
    <time>${time}</time>
    <url><![CDATA[https://shop.example.test/]]></url>
    <host ip="192.0.2.1">shop.example.test</host><port>443</port><protocol>https</protocol>
    <method><![CDATA[GET]]></method><path><![CDATA[/]]></path>
    ${message('request', request)}
    <status>200</status>
    ${message('response', response)}
    <comment>${comment}</comment>
  </item>`;
}

export const burp = (items, dtd = '') => `<?xml version="1.1"?>
<!-- Any NULL bytes in requests and responses are preserved. -->
<!DOCTYPE items [
<!ELEMENT items (item*)>
<!ATTLIST request base64 (true|false) "false">
${dtd}]>
<items burpVersion="2024.5">${items.map(burpItem).join('\n')}</items>
`;

export async function* inChunks(content, size = Infinity) {
  const bytes = bytesOf(content);
  for (let at = 0; at < bytes.length; at += size) {
    const chunk = bytes.slice(at, at + size);
    yield chunk;
    // As when a file is read, it is gone once the next is asked for.
    chunk.fill(0);
  }
}

async function collect(groups) {
  const readings = [];
  let damage;
  try {
    for await (const group of groups) readings.push(...group);
  } catch (error) {
    if (!(error instanceof DamagedFile)) throw error;
    damage = error.message;
  }
  return { readings, exchanges: readings.flatMap(({ exchange }) => exchange ?? []), damage };
}

export const fromHar = (content, chunkSize?) => collect(readHar(inChunks(content, chunkSize)));
export const fromBurp = (content, chunkSize?) => collect(readBurp(inChunks(content, chunkSize)));

export async function toHar(records, lens?) {
  async function* exchanges() {
    for (const [id, { exchange, annotation }] of records.entries()) yield { ...exchange, annotation, id };
  }
  async function* messagesOf(id) {
    yield records[id].messages ?? [];
  }
  return (await Array.fromAsync(writeHar({ exchanges: exchanges(), messagesOf, lens, version: '1' }))).join('');
}
