import type { Protocol } from 'devtools-protocol';
import { shorten } from '../describe/budget.ts';
import type { Lens } from '../lens.ts';
import { kindOfName } from '../secrets/names.ts';
import type { DomNode } from './dom-nodes.ts';

type AxNode = Protocol.Accessibility.AXNode;

const FIELDS = new Set(['textbox', 'searchbox', 'spinbutton', 'combobox', 'slider', 'Date', 'DateTime', 'InputTime']);
const CONTROLS = new Set(
  'link button checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio DisclosureTriangle'.split(' '),
);
const GROUPS = new Set(['dialog', 'alertdialog', 'alert', 'navigation', 'form']);
/** Text runs on through these, and through a table's cells. Any other element ends a line. */
const INLINE_TAGS = /^(?:#text|a|b|i|u|s|em|strong|span|code|small|mark|su[bp]|abbr|time|kbd|label|t[dh]|::.*)$/;
const STATES = ['checked', 'selected', 'expanded', 'disabled', 'required', 'readonly'];
const NAME_CHARS = 80;
const TEXT_CHARS = 400;
const MOST_OPTIONS = 15;
const MOST_INDENT = 6;
const SHORTEST_WITHHELD = 4;
const FILLED = '(filled)';

export interface OutlineSource {
  tree: readonly AxNode[];
  nodes: ReadonlyMap<number, DomNode>;
  /** What the document's links are relative to. */
  baseUrl: string;
  lens: Lens;
  /** Gives no reference for a page that can only be read. */
  refOf(nodeId: number, label: string): string | undefined;
  /** Whether a secret has been typed into it. */
  holdsSecret(nodeId: number): boolean;
  /** The outline of the frame that an element holds, if that may be read. */
  inside(nodeId: number): readonly string[] | undefined;
}

/** A document as indented lines. Every text is masked before it is cut, so that no part of a secret is left. */
export function outlineOf(source: OutlineSource): string[] {
  const { tree, nodes, lens, baseUrl } = source;
  const byId = new Map(tree.map((node) => [node.nodeId, node]));
  const childrenOf = ({ childIds = [] }: AxNode): AxNode[] => childIds.flatMap((id) => byId.get(id) ?? []);
  const lines: string[] = [];
  let text = '';

  // The browser builds a name from all that a label holds, other fields' values included.
  const withheld = tree
    .filter(hasSecretValue)
    .map((node) => String(node.value?.value))
    .filter(({ length }) => length >= SHORTEST_WITHHELD);
  const shown = (raw: string, most: number): string => {
    const masked = withheld.reduce((rest, value) => rest.replaceAll(value, FILLED), lens.text(raw));
    return shorten(masked.replace(/\s+/g, ' ').trim(), most);
  };
  const quoted = (raw: string): string => JSON.stringify(shown(raw, NAME_CHARS));
  const address = (href: string): string => {
    const url = lens.url(URL.parse(href, baseUrl)?.href ?? href);
    const own = `${URL.parse(baseUrl)?.origin}/`;
    return shorten(url.startsWith(own) ? url.slice(own.length - 1) : url, 150);
  };
  const add = (depth: number, ...parts: (string | false | undefined)[]): void => {
    const indent = ' '.repeat(Math.min(depth, MOST_INDENT));
    const words = shown(text.replace(/^[\s|]+|\| $/, ''), TEXT_CHARS);
    text = '';
    // Quoted, so that the page's own words cannot pass for an element.
    if (/[\p{L}\p{N}]/u.test(words)) lines.push(indent + JSON.stringify(words));
    if (parts.length > 0) lines.push(indent + parts.filter(Boolean).join(' '));
  };

  function hasSecretValue(node: AxNode): boolean {
    const dom = nodes.get(node.backendDOMNodeId ?? 0);
    if (!dom || !node.value?.value) return false;
    const names = ['type', 'name', 'id', 'autocomplete'].map((key) => dom.attributes.get(key) ?? '');
    return (
      source.holdsSecret(dom.id) || [...names, String(node.name?.value)].some((name) => kindOfName(name) !== undefined)
    );
  }

  function valueOf(node: AxNode): string | undefined {
    const value = String(node.value?.value ?? '');
    if (value === '') return undefined;
    return hasSecretValue(node) ? FILLED : `= ${quoted(value)}`;
  }

  function optionsOf(node: AxNode): string[] {
    return childrenOf(node).flatMap((child) =>
      child.role?.value === 'option' ? [String(child.name?.value)] : optionsOf(child),
    );
  }

  function control(node: AxNode, dom: DomNode, role: string): (string | false | undefined)[] {
    const name = String(node.name?.value ?? '');
    const [href, field, type] = ['href', 'name', 'type'].map((key) => dom.attributes.get(key));
    const kind = dom.tag === 'input' && type && (FIELDS.has(role) || type === 'file') ? shown(type, 20) : role;
    const label = [kind, name && quoted(name), field && `name=${shown(field, NAME_CHARS)}`, href && address(href)]
      .filter(Boolean)
      .join(' ');
    // Its label has just been read as text.
    if (text.trim() === name.trim()) text = '';
    const states = (node.properties ?? []).filter(
      ({ name, value }) => STATES.includes(name) && String(value.value) === 'true',
    );
    const options = dom.tag === 'select' ? optionsOf(node) : [];
    const more = options.length > MOST_OPTIONS ? ` +${options.length - MOST_OPTIONS}` : '';
    return [
      source.refOf(dom.id, label),
      label,
      FIELDS.has(role) && valueOf(node),
      ...states.map(({ name }) => name),
      options.length > 0 && `of ${options.slice(0, MOST_OPTIONS).map(quoted).join()}${more}`,
    ];
  }

  function form({ attributes, hiddenFields }: DomNode): (string | false)[] {
    const method = attributes.get('method')?.toUpperCase() === 'POST' ? 'POST' : 'GET';
    const hidden = hiddenFields.length > 0 && `hidden: ${shown(hiddenFields.join(', '), TEXT_CHARS)}`;
    return ['form', method, address(attributes.get('action') ?? ''), hidden];
  }

  function visit(node: AxNode, depth: number): void {
    const dom = nodes.get(node.backendDOMNodeId ?? 0);
    const role = node.ignored ? '' : String(node.role?.value);
    const name = String(node.name?.value ?? '');
    const below = (level: number): void => childrenOf(node).forEach((child) => visit(child, level));
    const group = (...parts: (string | false | undefined)[]): void => {
      add(depth, ...parts);
      below(depth + 1);
      add(depth + 1);
    };
    if (role === 'StaticText') return void (text += name);
    if (!dom || role === 'RootWebArea') return below(depth);
    if (role !== '' && /^i?frame$/.test(dom.tag)) {
      const inner = source.inside(dom.id);
      add(depth, 'frame', address(dom.attributes.get('src') ?? 'about:blank'), !inner && '(not read)');
      for (const line of inner ?? []) lines.push(' '.repeat(depth + 1) + line);
    } else if (FIELDS.has(role) || CONTROLS.has(role) || /^(?:input|select)$/.test(role && dom.tag))
      add(depth, ...control(node, dom, role));
    else if (dom.tag === 'form') group(...form(dom));
    else if (GROUPS.has(role)) group(role, name && quoted(name));
    else if (role !== '' && dom.isClickable) {
      const words = name || wordsIn(node);
      group(source.refOf(dom.id, `${dom.tag} ${quoted(words)}`), 'clickable', name && quoted(name));
    } else if (role === 'heading' && childrenOf(node).every((child) => child.role?.value === 'StaticText'))
      add(depth, 'heading', quoted(name));
    else {
      const endsLine = !INLINE_TAGS.test(dom.tag);
      if (endsLine) add(depth);
      if (role === 'image') text += ` ${name} `;
      below(depth);
      if (endsLine) add(depth);
      else if (/^t[dh]$/.test(dom.tag)) text += ' | ';
    }
  }

  function wordsIn(node: AxNode): string {
    if (FIELDS.has(String(node.role?.value))) return '';
    if (node.role?.value === 'StaticText') return String(node.name?.value);
    return childrenOf(node).slice(0, 3).map(wordsIn).join('');
  }

  if (tree[0]) visit(tree[0], 0);
  add(0);
  return lines;
}
