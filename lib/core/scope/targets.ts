// Picks rules out of text that people wrote. This is stricter than the rule syntax, in which any word is a host.

import type { ScopeRule } from '../engagement.ts';
import type { Entry } from './preview.ts';
import { MAX_RULE_LENGTH } from './rule.ts';

const HOST_SHAPES = [
  /^\S+\.\p{L}[\p{L}\p{M}\p{N}-]+\.?$/u,
  /^[\d*-]+(\.[\d*-]+){3}(\.\d+){0,3}$/,
  /^\[[\da-f:.]+\]$/i,
  /^localhost$/i,
  /^\*$/,
];
const IPV6 = /^(?=.*(::|(:.*){7}))[\da-f:.]{2,45}(\/\d+)?$/i;
const APP_ID = /^(com|org)(\.\w+){2,}$/i;
const STORE_OR_REPOSITORY =
  /^(https?:\/\/)?(www\.)?(github\.com|gitlab\.com|bitbucket\.org|(play|chrome|chromewebstore)\.google\.com|(apps|itunes|testflight)\.apple\.com|apps\.microsoft\.com|addons\.mozilla\.org)\/./i;

/** The targets in a line or a cell, or undefined when it holds anything else as well. */
export function splitTargets(text: string): string[] | undefined {
  const words = text.split(/\s+/).flatMap(splitAtCommas);
  const targets = words.filter((word) => !/^(and|&|\|)$/i.test(word));
  return targets.length > 0 && targets.every(looksLikeTarget) ? targets : undefined;
}

export function mentionsTarget(text: string): boolean {
  return text.split(/[\s,;()|]+/).some((word) => looksLikeTarget(unwrap(word.replace(/:$/, ''))));
}

/** A path may hold commas and semicolons of its own. */
function splitAtCommas(word: string): string[] {
  const pieces = word.split(/[,;]/).map(unwrap).filter(Boolean);
  if (pieces.every(looksLikeTarget) || !/^[^,;]*\//.test(word)) return pieces;
  return [unwrap(word.replace(/[,;]$/, ''))];
}

function unwrap(word: string): string {
  const bare = /^(?:\*\*(.+)\*\*|[`"'“‘<](.*)[`"'”’>])$/.exec(word)?.slice(1).join('') ?? word;
  // A full stop after a path ends the sentence, and would otherwise become part of the rule.
  return bare.includes('/') ? bare.replace(/(?<=[^./])\.$/, '') : bare;
}

function looksLikeTarget(word: string): boolean {
  if (word.length > MAX_RULE_LENGTH) return false;
  if (/^[\w*?()[\]]+:\/\/|^\/[\w.%~]/.test(word) || IPV6.test(word)) return true;
  const [authority = ''] = word.split(/[/?#]/, 1);
  if (/^[a-z][\w-]*:(\d+|\*)$/i.test(authority)) return true;
  const host = authority.replace(/:(\d+|\*)$/, '');
  return HOST_SHAPES.some((shape) => shape.test(host));
}

export function targetEntry(effect: ScopeRule['effect'], text: string): Entry {
  if (effect === 'exclude' || !(APP_ID.test(text) || STORE_OR_REPOSITORY.test(text))) return { effect, text };
  return { effect, text, reason: 'This looks like an app or a repository. If it is a web target, add it by hand.' };
}
