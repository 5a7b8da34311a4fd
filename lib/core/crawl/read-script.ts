import type { Pace } from '../traffic/search/pace.ts';
import { addressesIn, looksLikeAddress } from './addresses.ts';
import { libraryInComment, libraryInString } from './libraries.ts';
import { type BuiltString, StringBuilder } from './script-strings.ts';
import { piecesOf } from './script-tokens.ts';

const MOST_OF_EACH = 5000;
/** A request's options follow its address within about this many tokens. */
const OPTIONS_REACH = 25;

const METHOD = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD)$/i;
const METHOD_CALL =
  /(?:\.(get|post|put|patch|delete)(?:JSON)?\(|\.open\("(GET|POST|PUT|PATCH|DELETE)",|(sendBeacon)\()$/i;
const REQUESTING =
  /(?:\b(?:fetch|ajax|axios|importScripts|sendBeacon|EventSource|WebSocket|Worker|serviceWorker\.register|window\.open|location\.(?:assign|replace))\(|\.open\("\w+",|\b(?:location|href|action)=|\burl:)$/;
const ROUTING = /(?:\b(?:path|redirectTo|routerLink):|"(?:path|routerLink)"[:,]|\.when\(|\bnavigate(?:ByUrl)?\(\[?)$/;
const RELATIVE = /^[\w.?][\w./?=&%{}:-]{0,300}$/;
const MODULE_NAME = /^(?:\.{1,2}\/){1,9}[\w/-]{1,200}$/;
/** A bundler names each module by the file that it was built from. */
const BUNDLED_SOURCE = /^\.{1,2}\/.*(?:node_modules\/|\.(?:[jt]sx|ts|vue|svelte|scss|less)$)/;
const ROUTE = /^\/?\w[\w./:-]{0,200}$/i;
const PARAMETER_CALL =
  /(?:(?:params|query|search\)?|form_?data|param_?map)\.(?:get(?:All)?|has|set|append)|get(?:Url|Query)?Param\w{0,15})\($/i;
const PARAMETER_MEMBER = /\.(?:query|queryParams)\.([a-z]\w{0,40})$/i;

export interface ScriptAddress {
  address: string;
  /** A `route` belongs to a client-side router. A `mention` only looks like an address. */
  kind: 'request' | 'route' | 'mention';
  method?: string;
}

export interface ScriptFacts {
  addresses: ScriptAddress[];
  parameters: Set<string>;
  libraries: Set<string>;
  /** `data:` for one that is built in. */
  sourceMap?: string;
  /** It had too many syntax errors, or too many addresses, to be read to its end. */
  isPartial: boolean;
}

function addressOf({ value, before }: BuiltString): ScriptAddress | undefined {
  // What a script puts in front of a path is nearly always the site's own address.
  const address = value.replace(/^(?:\{\w*\})+(?=\/)/, '');
  if (!/[a-z\d]/i.test(address.slice(0, 300).replace(/\{\w*\}/g, ''))) return undefined;
  if (ROUTING.test(before) && ROUTE.test(address)) return { address, kind: 'route' };
  const [, called, opened, beacon] = METHOD_CALL.exec(before) ?? [];
  const method = beacon ? 'POST' : (called ?? opened)?.toUpperCase();
  const isRequested = REQUESTING.test(before);
  if (!looksLikeAddress(address) && !(isRequested && RELATIVE.test(address))) return undefined;
  if (!isRequested && !method && (MODULE_NAME.test(address) || BUNDLED_SOURCE.test(address))) return undefined;
  return { address, kind: isRequested || method ? 'request' : 'mention', method };
}

/** Reads a script once, token by token, and never runs it. */
export async function readScript(source: string, pace: Pace): Promise<ScriptFacts> {
  const facts: ScriptFacts = { addresses: [], parameters: new Set(), libraries: new Set(), isPartial: false };
  const builder = new StringBuilder();
  const mentioned = new Set<string>();
  let latest: { found: ScriptAddress; position: number } | undefined;

  const keep = (set: Set<string>, value: string | undefined): void => {
    if (value && set.size < MOST_OF_EACH) set.add(value);
  };
  const note = (found: ScriptAddress): void => {
    if (found.kind === 'mention' && mentioned.has(found.address)) return;
    if (facts.addresses.length >= MOST_OF_EACH) return void (facts.isPartial = true);
    mentioned.add(found.address);
    facts.addresses.push(found);
    for (const [, name] of found.address.matchAll(/[?&]([\w.[\]-]{1,40})=/g)) keep(facts.parameters, name);
  };
  const noteMentions = (text: string): void => {
    for (const address of addressesIn(text)) note({ address, kind: 'mention' });
  };
  const readString = (built: BuiltString | undefined): void => {
    if (!built) return;
    const { value, before, position } = built;
    if (METHOD.test(value) && /\b(?:method|type)"?:$/.test(before) && latest) {
      if (position - latest.position < OPTIONS_REACH) latest.found.method ??= value.toUpperCase();
      return;
    }
    if (PARAMETER_CALL.test(before) && /^[\w.[\]-]{1,40}$/.test(value)) return keep(facts.parameters, value);
    const found = addressOf(built);
    if (!found) return value.includes('<') ? noteMentions(value) : undefined;
    note(found);
    latest = { found, position };
  };

  let count = 0;
  for (const piece of piecesOf(source)) {
    if (++count % 2048 === 0 && pace.due) await pace.pause();
    if (piece.kind === 'broken') facts.isPartial = true;
    else if (piece.kind === 'comment') {
      const [, map] = /^[#@] ?sourceMappingURL=(data:|\S{1,500})/.exec(piece.value) ?? [];
      if (map === undefined) noteMentions(piece.value);
      else facts.sourceMap = map;
      keep(facts.libraries, libraryInComment(piece.value));
    } else {
      if (piece.kind === 'name') keep(facts.parameters, PARAMETER_MEMBER.exec(piece.value)?.[1]);
      if (piece.kind === 'text') keep(facts.libraries, libraryInString(piece.value));
      readString(builder.add(piece));
    }
  }
  readString(builder.end());
  return facts;
}
