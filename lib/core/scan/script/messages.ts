const LISTENS = /addEventListener\(\s*['"`]message|\bonmessage\s*=/g;
const FIELD = /\.([a-z]\w{0,30})\b(?!\s*\()(?:\s*===?\s*['"`]([\w:-]{1,40})['"`])?/g;
/** A listener is written about this near to where it is added. */
const NEAR_CHARS = 600;
const MOST_LISTENERS = 5;
const MOST_FIELDS = 40;

/** Fields that a message may need, each with the text that a listener compares it to, if any. */
export type MessageFields = ReadonlyMap<string, string | undefined>;

/** `undefined` where no script listens for messages. */
export function messageFieldsIn(scripts: readonly string[]): MessageFields | undefined {
  const listeners = scripts.flatMap((code) =>
    Array.from(code.matchAll(LISTENS).take(MOST_LISTENERS), ({ index }) =>
      code.slice(Math.max(0, index - NEAR_CHARS), index + NEAR_CHARS),
    ),
  );
  if (listeners.length === 0) return undefined;
  const fields = new Map<string, string | undefined>();
  for (const code of listeners.filter((near) => /\bdata\b/.test(near))) {
    for (const [, name = '', expected] of code.matchAll(FIELD))
      if (fields.size < MOST_FIELDS) fields.set(name, fields.get(name) ?? expected);
  }
  return fields;
}

export function messageWith(fields: MessageFields, value: string): Record<string, string> {
  return Object.fromEntries(fields.entries().map(([name, expected]) => [name, expected ?? value]));
}
