/** Turns markdown-it's tokens into nodes. No string ever becomes HTML, and nothing here loads anything. */
import type { Token } from 'markdown-it';
import { h, type ComponentChild, type VNode } from 'preact';
import { Icon, type IconName } from '../controls/buttons';
import { memo } from '../controls/memo';
import { CodeBlock } from './code-block';
import { DrawnBlock, InlineMaths } from './drawing/drawn';
import { PathLink, WebLink } from './links';
import { isWebAddress, pathInCode, pathInLink, splitAtPaths } from './targets';

/** Emphasis can nest without limit. Past this depth its text stays and its style goes. */
const DEEPEST_NESTING = 32;

/** In a table that scrolls, a cell stays on one line up to the first length, and is given more room past the second. */
const SHORT_CELL = 30;
const LONG_CELL = 120;

const CALLOUT_ICONS: Record<string, IconName> = { warning: 'warning', caution: 'error' };

interface Reply {
  exchange: string;
  isGrowing: boolean;
}

export function drawTokens(tokens: Token[], reply: Reply): ComponentChild[] {
  const outer: { opening: Token; index: number; siblings: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  let skippedDepth = 0;

  for (let index = 0, token; (token = tokens[index]); index++) {
    if (token.type === 'tr_open') {
      const start = index + 1;
      while (index < tokens.length && tokens[index]?.type !== 'tr_close') index++;
      const isGrowing = reply.isGrowing && tokens[index + 1]?.type === 'tbody_close';
      nodes.push(<Row cells={tokens.slice(start, index)} exchange={reply.exchange} isGrowing={isGrowing} />);
    } else if (token.nesting === 0) {
      const isInLink = outer.some(({ opening }) => opening.type === 'link_open');
      nodes.push(drawLeaf(token, reply, isInLink));
    } else if (skippedDepth > 0 || (token.nesting === 1 && outer.length === DEEPEST_NESTING)) {
      skippedDepth += token.nesting;
    } else if (token.nesting === 1) {
      outer.push({ opening: token, index, siblings: nodes });
      nodes = [];
    } else {
      const parent = outer.pop();
      if (!parent) continue;
      parent.siblings.push(
        drawContainer(parent.opening, nodes, tokens[parent.index - 1], tokens[parent.index + 1]),
      );
      nodes = parent.siblings;
    }
  }
  return nodes;
}

/** A growing table keeps the tokens of its earlier rows, so those are not drawn again. */
const Row = memo(
  ({ cells, ...reply }: Reply & { cells: Token[] }): VNode => <tr>{drawTokens(cells, reply)}</tr>,
  (before, after) => before.cells[0] === after.cells[0] && before.isGrowing === after.isGrowing,
);

function drawLeaf(token: Token, reply: Reply, isInLink: boolean): ComponentChild {
  switch (token.type) {
    case 'inline':
      return drawTokens(token.children ?? [], reply);
    case 'text':
      return isInLink ? token.content : drawProse(token.content);
    case 'code_inline': {
      const code = <code dir="ltr">{token.content}</code>;
      const target = isInLink ? undefined : pathInCode(token.content);
      return target ? <PathLink target={target}>{code}</PathLink> : code;
    }
    case 'fence':
    case 'code_block': {
      const code = token.content.endsWith('\n') ? token.content.slice(0, -1) : token.content;
      const language = token.info.trim().split(/[\s:{,]/, 1)[0] ?? '';
      const View = /^(?:mermaid|math)$/i.test(language) ? DrawnBlock : CodeBlock;
      return <View code={code} language={language} {...reply} />;
    }
    case 'maths_block':
      return <DrawnBlock code={token.content} language="math" {...reply} />;
    case 'maths_inline':
      return <InlineMaths tex={token.content} written={token.markup} isGrowing={reply.isGrowing} />;
    case 'softbreak':
    case 'hardbreak':
      return [<br />, '\n'];
    case 'hr':
      return <hr />;
    case 'image':
      return <span class="quiet">{`[Image: ${token.content} ${String(token.attrGet('src'))}]`}</span>;
    case 'as_typed':
      return <p class="plain">{token.content}</p>;
    default:
      return token.content;
  }
}

function drawProse(prose: string): ComponentChild {
  const pieces = splitAtPaths(prose);
  if (pieces.length === 1) return prose;
  return pieces.map((piece) =>
    typeof piece === 'string' ? piece : <PathLink target={piece.target}>{piece.text}</PathLink>,
  );
}

/** `previous` and `next` are the tokens on either side of `opening`. */
function drawContainer(
  opening: Token,
  children: ComponentChild[],
  previous?: Token,
  next?: Token,
): ComponentChild {
  // The paragraphs of a tight list.
  if (opening.hidden) return children;
  switch (opening.type) {
    case 'link_open':
      return drawLink(String(opening.attrGet('href')), children);
    case 'ordered_list_open':
      return <ol start={Number(opening.attrGet('start') ?? 1)}>{children}</ol>;
    case 'list_item_open':
      return drawItem(opening.attrGet('marker'), children);
    case 'blockquote_open':
      return drawQuote(opening.attrGet('marker'), children);
    case 'paragraph_open':
    case 'heading_open':
      // An item or a quote takes its direction from its first paragraph, which it would skip if that had a `dir`.
      return h(opening.tag, { dir: previous?.nesting === 1 ? undefined : 'auto' }, children);
    case 'table_open':
      return (
        <div class="table" dir="auto" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case 'th_open':
    case 'td_open': {
      const alignment = /center|right/.exec(String(opening.attrGet('style')))?.[0] ?? '';
      const length = next?.content.length ?? 0;
      const size = length > LONG_CELL ? 'wide' : length > SHORT_CELL ? 'wraps' : '';
      return h(opening.tag, { class: `${alignment} ${size}`.trim() || undefined }, children);
    }
    default:
      return h(opening.tag, null, children);
  }
}

type Marker = ReturnType<Token['attrGet']>;

function drawItem(marker: Marker, children: ComponentChild[]): VNode {
  const isDone = marker === 'x';
  return (
    <li dir="auto" class={marker ? 'task' : undefined}>
      {marker && <input type="checkbox" disabled checked={isDone} aria-label={isDone ? 'Done' : 'To do'} />}
      {children}
    </li>
  );
}

function drawQuote(marker: Marker, children: ComponentChild[]): VNode {
  if (typeof marker !== 'string') return <blockquote dir="auto">{children}</blockquote>;
  return (
    <blockquote dir="auto" role="note" class={`callout callout-${marker}`}>
      <strong dir="ltr">
        <Icon name={CALLOUT_ICONS[marker] ?? 'info'} />
        {marker.charAt(0).toUpperCase() + marker.slice(1)}
      </strong>
      {children}
    </blockquote>
  );
}

function drawLink(address: string, children: ComponentChild[]): ComponentChild {
  if (isWebAddress(address)) return <WebLink url={address}>{children}</WebLink>;
  const target = pathInLink(address);
  return target ? <PathLink target={target}>{children}</PathLink> : children;
}
