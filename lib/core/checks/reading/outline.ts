import type { Content } from './content.ts';
import { readMarkup, type Tag } from './markup.ts';

/** Of each kind of thing. Real pages stay far below it. */
const MOST = 2000;
/** The base is parsed again with each address in the page. */
const MAX_BASE_LENGTH = 2000;
const FIELDS = new Set(['input', 'textarea', 'select', 'button']);
const RESOURCES = new Set(['script', 'link', 'iframe', 'frame', 'object', 'embed', 'img', 'audio', 'video', 'source']);
const OTHERS = new Set(['a', 'base', 'form', 'meta', 'title']);
const SCRIPT_TYPE = /^(?:|module|(?:text|application)\/(?:java|ecma)script)$/i;

export interface Form {
  tag: Tag;
  fields: Tag[];
}

/** The parts of an HTML page that checks judge. */
export interface Outline {
  title: string;
  base: string | undefined;
  metas: Tag[];
  resources: Tag[];
  /** Only those with parameters. */
  links: Tag[];
  forms: Form[];
  hasPasswordField: boolean;
  /** Where inline scripts and comments start and end: what developers wrote, as opposed to what the page displays. */
  code: [start: number, end: number][];
}

export const EMPTY_OUTLINE: Outline = emptyOutline();

function emptyOutline(): Outline {
  return {
    title: '',
    base: undefined,
    metas: [],
    resources: [],
    links: [],
    forms: [],
    hasPasswordField: false,
    code: [],
  };
}

function keep<Item>(list: Item[], item: Item): void {
  if (list.length < MOST) list.push(item);
}

export function isPasswordField({ attributes }: Tag): boolean {
  return attributes.type?.toLowerCase() === 'password';
}

export function isScriptTag({ name, attributes }: Tag): boolean {
  return name === 'script' && SCRIPT_TYPE.test(attributes.type ?? '');
}

export function outlineOf({ text }: Content): Outline {
  const outline = emptyOutline();
  let form: Form | undefined;
  let scriptStart: number | undefined;
  let titleStart = 0;
  let fields = 0;
  readMarkup(text, {
    wants: (name) => OTHERS.has(name) || FIELDS.has(name) || RESOURCES.has(name),
    open(tag, start) {
      const { name, attributes } = tag;
      if (isScriptTag(tag)) scriptStart = start + tag.source.length;
      if (RESOURCES.has(name)) keep(outline.resources, tag);
      else if (FIELDS.has(name)) {
        outline.hasPasswordField ||= isPasswordField(tag);
        if (form && fields++ < MOST * 10) form.fields.push(tag);
      } else if (name === 'a' && attributes.href?.includes('=')) keep(outline.links, tag);
      else if (name === 'meta') keep(outline.metas, tag);
      else if (name === 'base') outline.base ??= attributes.href?.slice(0, MAX_BASE_LENGTH);
      else if (name === 'title') titleStart = start + tag.source.length;
      else if (name === 'form') form ??= { tag, fields: [] };
    },
    close(name, start) {
      if (name === 'title') outline.title ||= text.slice(titleStart, Math.min(start, titleStart + 200)).trim();
      else if (name === 'form' && form) {
        // A form that was not read whole may have its token in the rest.
        if (fields <= MOST * 10) keep(outline.forms, form);
        form = undefined;
      } else if (name === 'script' && scriptStart !== undefined) {
        if (start > scriptStart) keep(outline.code, [scriptStart, start]);
        scriptStart = undefined;
      }
    },
    comment: (start, end) => keep(outline.code, [start, end]),
  });
  return outline;
}
