import { FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
import { z } from 'zod';

export interface SkillText {
  name: string;
  description: string;
  body: string;
}

const MAX_DESCRIPTION_CHARS = 1024;

const required = (field: string): z.ZodString =>
  z.string(`its front matter needs a ${field}, as text`).trim().min(1, `its ${field} is empty`);

const frontMatter = z.object(
  {
    name: required('name')
      .toLowerCase()
      .regex(/^[\p{L}\p{N}_-]{1,64}$/u, 'its name may have at most 64 letters, digits and hyphens, as in "my-skill"'),
    description: required('description')
      .max(MAX_DESCRIPTION_CHARS, `its description is longer than ${MAX_DESCRIPTION_CHARS} characters`)
      .transform((text) => text.replaceAll(/\s+/g, ' ')),
  },
  'its front matter must have the lines "name: …" and "description: …"',
);

/** Reads a `SKILL.md` of the Agent Skills convention. An error's message completes "It cannot be used: …". */
export function parseSkill(bytes: Uint8Array): SkillText {
  const text = new TextDecoder().decode(bytes).replaceAll(/\r\n?/g, '\n').trim();
  if (/[\0\uFFFD]/.test(text)) throw new Error('it is not saved as UTF-8');
  const [, header, body] = /^---[ \t]*\n(.*?)^---[ \t]*$(.*)/msy.exec(text) ?? [];
  if (header === undefined) throw new Error('it must start with a name and a description between two lines of ---');

  const fields = frontMatter.safeParse(parseYaml(header));
  if (!fields.success) throw new Error(fields.error.issues[0]?.message);
  if (!body?.trim()) throw new Error('it has no instructions after its front matter');
  return { ...fields.data, body: body.trim() };
}

function parseYaml(header: string): unknown {
  try {
    // The added line stands for the opening ---, so that line numbers are the file's own.
    return load(`\n${header}`, { schema: FAILSAFE_SCHEMA });
  } catch (cause) {
    if (!(cause instanceof YAMLException)) throw cause;
    const place = cause.mark ? ` in line ${cause.mark.line + 1}` : '';
    throw new Error(`its front matter is not YAML (${cause.reason}${place}). Put a value with a colon in quotes`, {
      cause,
    });
  }
}
