import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseSkill, type SkillText } from './skill-file.ts';

export interface Skill extends SkillText {
  builtIn: boolean;
}

interface Shelf {
  skills: Skill[];
  /** Each names a skill that cannot be used, and why. */
  problems: string[];
}

const MAX_FILE_KIB = 100;

/** The skills that come with Sidescope, and the tester's own, which replace those of the same name. */
export class SkillLibrary {
  readonly #ownFolder: string;
  #builtIn: Promise<Shelf> | undefined;

  constructor(dataDir: string) {
    this.#ownFolder = join(dataDir, 'skills');
  }

  /** The tester's own are read afresh, so that a change needs no restart. */
  async list(): Promise<Shelf> {
    const builtIn = await (this.#builtIn ??= readShelf(import.meta.dirname, true));
    const own = await readShelf(this.#ownFolder, false);
    const byName = new Map([...builtIn.skills, ...own.skills].map((skill) => [skill.name, skill]));
    return { skills: [...byName.values()], problems: [...builtIn.problems, ...own.problems] };
  }

  async read(name: string): Promise<Skill | undefined> {
    return (await this.list()).skills.find((skill) => skill.name === name.trim().toLowerCase());
  }
}

async function readShelf(root: string, builtIn: boolean): Promise<Shelf> {
  const shelf: Shelf = { skills: [], problems: [] };
  const report = (path: string, error: unknown): void => {
    shelf.problems.push(`${path} cannot be used: ${error instanceof Error ? error.message : String(error)}.`);
  };
  const entries = await readdir(root, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') report('skills', error);
    return [];
  });
  const candidates = entries.filter((entry) => (entry.isFile() ? /(?<!readme)\.md$/i : /^[^.]/).test(entry.name));
  for (const entry of candidates.toSorted((a, b) => a.name.localeCompare(b.name))) {
    try {
      if (entry.isFile()) throw new Error('a skill is a folder of its own, with its text in SKILL.md');
      const skill = await readSkill(join(root, entry.name));
      if (shelf.skills.some(({ name }) => name === skill.name)) throw new Error(`another is named ${skill.name}`);
      shelf.skills.push({ ...skill, builtIn });
    } catch (error) {
      report(`skills/${entry.name}`, error);
    }
  }
  return shelf;
}

async function readSkill(folder: string): Promise<SkillText> {
  const file = (await readdir(folder)).find((name) => name.toLowerCase() === 'skill.md');
  if (!file) throw new Error('it has no SKILL.md');
  const path = join(folder, file);
  if ((await stat(path)).size > MAX_FILE_KIB * 1024) throw new Error(`it is larger than ${MAX_FILE_KIB} KiB`);
  return parseSkill(await readFile(path));
}
