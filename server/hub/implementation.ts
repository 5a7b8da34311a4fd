import manifest from '../../package.json' with { type: 'json' };

/** How the server names itself to MCP peers. */
export const IMPLEMENTATION = { name: manifest.name, version: manifest.version };

/** The SDK insists on a time-out, which an approval would outlast. This is the longest that a timer can hold. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;
