import type { MarkedToken, Token, Tokens } from 'marked';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { lexGrowing, MAX_DEPTH } from '../../lib/core/markdown-tokens.ts';
import { Exact } from '../common/text.tsx';
import { withCitations } from '../traffic/citation.tsx';

/** Model output is untrusted: no token becomes raw HTML, a link or anything that loads. */
export function Markdown({ text }: { text: string }): VNode {
  const tokens = useRef<Token[]>([]);
  tokens.current = lexGrowing(text, tokens.current);
  return (
    <div class="markdown">
      {tokens.current.map((token) => (
        <Block token={token} />
      ))}
    </div>
  );
}

/** While an answer streams, only its last block changes. */
function Block({ token }: { token: Token }): VNode {
  return useMemo(() => <>{draw([token], 0)}</>, [token.raw]);
}

function draw(tokens: readonly Token[], depth: number): ComponentChildren {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only extensions make other tokens, and we use none
  return tokens.map((token) => (depth > MAX_DEPTH ? token.raw : drawToken(token as MarkedToken, depth + 1)));
}

function drawToken(token: MarkedToken, depth: number): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
      return <p>{draw(token.tokens, depth)}</p>;
    case 'heading':
      return <h3>{draw(token.tokens, depth)}</h3>;
    case 'blockquote':
      return <blockquote>{draw(token.tokens, depth)}</blockquote>;
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{draw(token.items, depth)}</ol>
      ) : (
        <ul>{draw(token.items, depth)}</ul>
      );
    case 'list_item':
      return <li class={token.task ? 'checked-item' : undefined}>{draw(token.tokens, depth)}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return drawTable(token, depth);
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return /^[#F]\d+$/.test(token.text) ? withCitations(token.text) : <code>{token.text}</code>;
    case 'strong':
      return <strong>{draw(token.tokens, depth)}</strong>;
    case 'em':
      return <em>{draw(token.tokens, depth)}</em>;
    case 'del':
      return <del>{draw(token.tokens, depth)}</del>;
    case 'link':
    case 'image':
      return drawAddress(token, depth);
    case 'text':
      return token.tokens ? draw(token.tokens, depth) : withCitations(token.text);
    case 'escape':
      return token.text;
    case 'html':
      return token.block ? <pre>{token.raw.trimEnd()}</pre> : token.raw;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'def':
      return <p>{token.raw}</p>;
    case 'space':
      return null;
  }
}

/** One click on a link could carry whatever the model put in it out of scope, so its address is only shown. */
function drawAddress(token: Tokens.Link | Tokens.Image, depth: number): VNode {
  const address = (text: string): VNode => (
    <code class="address">
      <Exact text={text} />
    </code>
  );
  if (token.type === 'link' && (token.autolink || token.text === token.href)) return address(token.text);
  return (
    <>
      {token.type === 'image' && 'Image: '}
      {draw(token.tokens, depth)} ({address(token.href)})
    </>
  );
}

function drawTable({ header, rows }: Tokens.Table, depth: number): VNode {
  return (
    <div class="table-frame" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header.map((cell) => (
              <th>{draw(cell.tokens, depth)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{draw(cell.tokens, depth)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
