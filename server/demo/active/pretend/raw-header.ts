import type { ShopContext } from '../../context.ts';

const HEADER_LINE = /^([\w-]+):([\t\x20-\x7e]*)$/;
const FRAMING = /^(?:content-length|content-encoding|transfer-encoding|connection|upgrade|trailer)$/i;

/** Node refuses a line break in a header, so this does what a client would see from a server that lets one through. */
export function writeRawHeader(c: ShopContext, header: string): void {
  for (const line of header.split(/\r\n|[\r\n]/)) {
    if (line === '') return;
    const [, name, value = ''] = HEADER_LINE.exec(line) ?? [];
    if (name && !FRAMING.test(name)) c.header(name, value.trim(), { append: true });
  }
}
