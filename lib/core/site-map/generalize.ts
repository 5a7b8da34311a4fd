/*
 * Finds the segments that are values although they look like words, such as the two in /alice/notes/issues. Only their
 * siblings can show that. Each rule is cautious, since merging two real routes hides one from the tester.
 */
import type { Pace } from '../traffic/search/pace.ts';
import { isPlaceholder } from './route.ts';

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

/** What any resource may have. Sharing these says nothing, and none is taken for a name. */
const ACTIONS = words(
  ' - new edit create update delete remove add list search all count export import upload download index view show ' +
    'me self current bulk batch stats status settings config login logout signup register reset verify preview',
);
const AREAS = words(
  'admin administrator api app account assets auth dashboard debug explore graphql internal manage org private public ' +
    'staff static system user',
);
const HOLDS_NAMES =
  /^(?:(?!(?:settings|options|preferences|tools|actions|services|methods|utils)$)[a-z-]{2,}[^su]s|wiki|blog|tag|category|product|article|post|profile|u|p)$/;
const FORMAT = /\.(?:html?|json|xml|rss|atom)$/;
const VERSION = /^v?\d[\w.]{0,8}$/i;
const ASSET = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|otf|eot|mp[34]|webm|css|m?js|map)$/i;

const MIN_ALIKE = 3;
const MIN_SHARED_WORDS = 3;
const MIN_ASSETS = 8;
const MIN_IN_COLLECTION = 10;
const MIN_ANYWHERE = 100;

type Path = string[];
type Siblings = Map<string, Path[]>;
type Below = { name: string; found: string[] };

/** A word that is a route of its own, even where a name could stand. */
export function isReserved(segment: string): boolean {
  const word = segment.toLowerCase();
  return ACTIONS.has(word) || AREAS.has(word);
}

export function isAsset(segment: string): boolean {
  return ASSET.test(segment);
}

function couldBeName(segment: string): boolean {
  return (
    !isPlaceholder(segment) &&
    !isReserved(segment) &&
    !VERSION.test(segment) &&
    !/^\.|\.(?:php|aspx?|jsp|cgi)$/i.test(segment)
  );
}

/** The telling words `ahead` segments on. Below an id, all kinds of resource have the same parts, so those do not count. */
function wordsBelow(paths: readonly Path[], depth: number, ahead: number): Set<string> {
  const found = new Set<string>();
  for (const path of paths) {
    const word = path[depth + ahead];
    if (word !== undefined && !ACTIONS.has(word) && !isPlaceholder(word) && !isPlaceholder(path[depth + 1] ?? ''))
      found.add(word);
  }
  return found;
}

/** Siblings under which the same words recur. */
function alike(below: readonly Below[], parent: string): string[] {
  // A plural is more likely a kind of thing than one thing, so it is no evidence.
  const isKind = (name: string): boolean => parent !== '{name}' && HOLDS_NAMES.test(name);
  const witnesses = below.filter(({ name }) => !isKind(name));
  const uses = Map.groupBy(
    witnesses.flatMap(({ found }) => found),
    (word) => word,
  );
  const sharing = below.map(({ name, found }) => {
    const shared = found.filter((word) => (uses.get(word)?.length ?? 0) > 1).length;
    return { name, shared: shared * 2 >= found.length || parent === '{name}' ? shared : 0 };
  });
  const sure = sharing.filter(({ name, shared }) => shared >= MIN_SHARED_WORDS && !isKind(name));
  if (sure.length < (parent === '{name}' ? 2 : MIN_ALIKE)) return [];
  return sharing
    .filter(({ name, shared }) => shared >= (isKind(name) ? MIN_SHARED_WORDS + 1 : 1))
    .map(({ name }) => name);
}

async function namesAmong(siblings: Siblings, depth: number, parent: string, pace: Pace): Promise<string[]> {
  const names = [...siblings.keys()].filter((segment) => couldBeName(segment) && !isAsset(segment));
  if (names.length < 2) return [];
  // A plural may itself be a name, as in /ann/notes. What it holds then is sections, many of them plurals too.
  const areSections = names.filter((name) => /^[a-z]+s$/.test(name)).length * 4 >= names.length;
  if (HOLDS_NAMES.test(parent) && names.length >= MIN_IN_COLLECTION && !areSections) return names;
  const slugs = names.filter((name) => /^[a-z\d%_-]+(?:\.html?)?$|%/.test(name));
  // An API may really have hundreds of methods side by side.
  if (slugs.length >= MIN_ANYWHERE && depth > 0 && !isReserved(parent) && !VERSION.test(parent)) return slugs;
  let similar: string[] = [];
  for (const ahead of [1, 2]) {
    const below: Below[] = [];
    for (const name of names) {
      if (pace.due) await pace.pause();
      const found = wordsBelow(siblings.get(name) ?? [], depth, ahead);
      if (found.size > 0) below.push({ name, found: [...found] });
    }
    similar = similar.concat(alike(below, parent));
  }
  return similar.length > 0 && parent === '{name}' ? names : similar;
}

async function placeholders(
  siblings: Siblings,
  depth: number,
  parent: string,
  pace: Pace,
): Promise<Map<string, string>> {
  const renamed = new Map(
    (await namesAmong(siblings, depth, parent, pace)).map((name) => [name, `{name}${FORMAT.exec(name)?.[0] ?? ''}`]),
  );
  for (const [extension, files] of Map.groupBy(siblings.keys(), (segment) => ASSET.exec(segment)?.[0])) {
    if (extension !== undefined && files.length >= MIN_ASSETS)
      for (const file of files) renamed.set(file, `{file}${extension}`);
  }
  return renamed;
}

/** Rewrites, in place, paths of one origin that agree before `depth`. */
export async function generalize(paths: readonly Path[], pace: Pace, depth = 0): Promise<void> {
  if (pace.due) await pace.pause();
  const deeper = paths.filter((path) => path.length > depth);
  const group = (): Siblings => Map.groupBy(deeper, (path) => path[depth] ?? '');
  const siblings = group();
  if (pace.due) await pace.pause();
  const renamed = await placeholders(siblings, depth, deeper[0]?.[depth - 1] ?? '', pace);
  for (const [segment, placeholder] of renamed) {
    for (const path of siblings.get(segment) ?? []) path[depth] = placeholder;
  }
  for (const members of (renamed.size > 0 ? group() : siblings).values()) {
    if (members.length >= MIN_ALIKE) await generalize(members, pace, depth + 1);
  }
}
