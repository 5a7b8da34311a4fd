import { decodePercent } from '../secrets/escapes.ts';
import { SYNTAXES } from '../secrets/slot.ts';

/** How a value is written in one kind of place. */
export interface Spelling {
  read: (written: string) => string;
  write: (value: string) => string;
  writeRaw: (value: string) => string;
}

const JSON_LITERAL = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$/;

const same = (text: string): string => text;

const percentEncode = (value: string): string => SYNTAXES.url.encode(value).replaceAll("'", '%27');

function encoding(characters: RegExp): (value: string) => string {
  return (value) => value.replace(characters, percentEncode);
}

export const VERBATIM: Spelling = { read: same, write: same, writeRaw: same };

export const PATH: Spelling = {
  read: decodePercent,
  write: percentEncode,
  writeRaw: encoding(/[^!-~]+|["#'<>\\^`{|}]/g),
};

export const QUERY: Spelling = {
  read: (written) => SYNTAXES.form.decode(written),
  write: percentEncode,
  writeRaw: encoding(/[^!-~]+|["#'<>]/g),
};

export const FORM: Spelling = { ...QUERY, writeRaw: same };

/** Not every server decodes a cookie, so only what cannot stand in one is encoded. */
export const COOKIE: Spelling = { read: decodePercent, write: encoding(/[^!-~]+|["%,;\\]/g), writeRaw: same };

/** Its span includes the quotes. */
export const JSON_STRING: Spelling = {
  read: (written) => SYNTAXES.json.decode(written.slice(1, -1)),
  write: (value) => JSON.stringify(value),
  writeRaw: same,
};

/** A number stays a number for as long as the value is one. */
export const JSON_BARE: Spelling = {
  ...VERBATIM,
  write: (value) => (JSON_LITERAL.test(value) ? value : JSON.stringify(value)),
};

/** A parser would turn a plain line break or tab in an attribute into a space. */
export const XML: Spelling = {
  read: (written) => SYNTAXES.xml.decode(written),
  write: (value) => SYNTAXES.xml.encode(value).replace(/[\t\n\r]|^ | $/g, (space) => `&#${space.charCodeAt(0)};`),
  writeRaw: same,
};

export const CDATA: Spelling = { ...VERBATIM, write: (value) => value.replaceAll(']]>', ']]]]><![CDATA[>') };

/** As a browser writes it. */
export const FILE_NAME: Spelling = {
  read: (written) => written.replace(/%(?:22|0D|0A)/g, decodePercent),
  write: encoding(/["\r\n]/g),
  writeRaw: same,
};

export function partValue(delimiter: string): Spelling {
  return {
    ...VERBATIM,
    write: (value) => {
      if (value.includes(delimiter)) throw new Error("Not sent: the value holds the form's own boundary.");
      return value;
    },
  };
}

/** For JSON that is itself a value, as GraphQL's variables are in a query string. */
export function nested(outer: Spelling, inner: Spelling): Spelling {
  const isQuoted = outer === JSON_STRING;
  const wrap = (text: string): string => (isQuoted ? outer.write(text).slice(1, -1) : outer.write(text));
  return {
    read: (written) => inner.read(outer.read(isQuoted ? `"${written}"` : written)),
    write: (value) => wrap(inner.write(value)),
    writeRaw: wrap,
  };
}
