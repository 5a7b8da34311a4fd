export const SCRIPT_FILE = 'script.js';

/**
 * Runs inside the sandbox ahead of a script, and gives it its globals. It is no guard: a script can change anything in
 * there, so every limit is kept outside. Text crosses as JSON, because a bare string would end at its first NUL.
 */
export const PRELUDE = String.raw`(call, print, end, names, args) => {
  const show = (value) => {
    if (value instanceof Set || value instanceof Map) return show([...value]);
    const isData = typeof value === 'object' && !(value instanceof Error || value instanceof RegExp);
    return isData ? JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part)) : String(value);
  };
  const tool = (name) => async (input = {}) => {
    // Made now, while the stack still holds the line of the call.
    const error = new Error();
    try {
      return JSON.parse(await call(name, JSON.stringify(input)));
    } catch (cause) {
      throw typeof cause === 'string' ? Object.assign(error, { name, message: JSON.parse(cause) }) : cause;
    }
  };
  const known = Object.fromEntries(JSON.parse(names).map((name) => [name, tool(name)]));
  const missing = (name) => () => {
    throw new ReferenceError('A script has no tool named ' + String(name) + '.');
  };
  globalThis.tools = new Proxy(known, {
    get: (_, name) => known[name] ?? (name === 'then' || name === 'toJSON' ? undefined : missing(name)),
  });
  globalThis.args = JSON.parse(args);
  globalThis.log = (...values) => print(JSON.stringify(values.map(show).join(' ')));
  globalThis.console = { log, info: log, warn: log, error: log };
  globalThis.ids = (text) => Array.from(text.matchAll(/^#(\d+)/gm), (match) => Number(match[1]));
  return async (body) => {
    const value = await body();
    end(JSON.stringify(value === undefined ? '' : show(value)));
  };
}`;
