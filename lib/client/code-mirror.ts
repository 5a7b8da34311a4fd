import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { cssLanguage } from '@codemirror/lang-css';
import { htmlLanguage } from '@codemirror/lang-html';
import { javascriptLanguage } from '@codemirror/lang-javascript';
import { jsonLanguage } from '@codemirror/lang-json';
import { Language, syntaxHighlighting } from '@codemirror/language';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import { Decoration, EditorView, highlightSpecialChars, keymap } from '@codemirror/view';
import { type Input, Parser, type PartialParse } from '@lezer/common';
import { classHighlighter } from '@lezer/highlight';
import type { Match } from './find.ts';
import type { Syntax } from './message-text.ts';

const LANGUAGES: Partial<Record<Syntax, Language>> = {
  json: jsonLanguage,
  html: htmlLanguage,
  xml: htmlLanguage.configure({ dialect: 'selfClosing' }),
  javascript: javascriptLanguage,
  css: cssLanguage,
};

export interface Code {
  label: string;
  text: string;
  syntax?: Syntax;
  /** How much of the text is an HTTP head, which comes before what `syntax` describes. */
  headLength?: number;
  /** Without it, the text is read-only. */
  onEdit?: (text: string) => void;
}

export interface CodeBox {
  mark: (matches: readonly Match[], current: Match | undefined) => void;
  destroy: () => void;
}

/** Reads the head as white space, so that a body's own parser can colour it where it stands. */
class BodyParser extends Parser {
  readonly #inner: Parser;
  readonly #start: number;

  constructor(inner: Parser, start: number) {
    super();
    this.#inner = inner;
    this.#start = start;
  }

  override createParse(...[input, ...rest]: Parameters<Parser['createParse']>): PartialParse {
    const blanked: Input = {
      length: input.length,
      lineChunks: false,
      chunk: (from) => (from < this.#start ? ' '.repeat(this.#start - from) : input.chunk(from)),
      read: (from, to) => input.read(from, to),
    };
    return this.#inner.createParse(blanked, ...rest);
  }
}

function colours({ text, syntax, headLength = 0 }: Code): Extension {
  const language = syntax && LANGUAGES[syntax];
  const names = Array.from(text.slice(0, headLength).matchAll(/^.+|(?<=\n):?[^:\n]+:/g), ({ index, 0: name }) =>
    Decoration.mark({ class: index === 0 ? 'first-line' : 'header-name' }).range(index, index + name.length),
  );
  return [
    EditorView.decorations.of(Decoration.set(names)),
    syntaxHighlighting(classHighlighter),
    language ? new Language(language.data, new BodyParser(language.parser, headLength)) : [],
  ];
}

function editing(onEdit: Code['onEdit']): Extension {
  if (onEdit === undefined) return EditorState.readOnly.of(true);
  return [
    history(),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString())),
  ];
}

export function createCodeBox(parent: HTMLElement, code: Code): CodeBox {
  const marks = new Compartment();
  const view = new EditorView({
    parent,
    doc: code.text,
    extensions: [
      // A carriage return in a record is evidence, so it stays a character and is drawn as one.
      code.onEdit ? [] : EditorState.lineSeparator.of('\n'),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': code.label, tabindex: '0' }),
      highlightSpecialChars({ addSpecialChars: /[\u200b-\u200f\u202a-\u202e\u2060-\u2069]/ }),
      // Ctrl+Enter sends the request.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap]),
      editing(code.onEdit),
      colours(code),
      marks.of([]),
    ],
  });
  return {
    mark(matches, current) {
      const ranges = matches.map((match) =>
        Decoration.mark({ class: match === current ? 'match current' : 'match' }).range(match.from, match.to),
      );
      view.dispatch({
        effects: [
          marks.reconfigure(EditorView.decorations.of(Decoration.set(ranges))),
          ...(current ? [EditorView.scrollIntoView(current.from, { y: 'nearest', yMargin: 40 })] : []),
        ],
      });
    },
    destroy: () => view.destroy(),
  };
}
