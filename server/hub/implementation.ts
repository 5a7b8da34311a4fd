import manifest from '../../package.json' with { type: 'json' };

/** How the server names itself to MCP peers. */
export const IMPLEMENTATION = { name: manifest.name, version: manifest.version };
