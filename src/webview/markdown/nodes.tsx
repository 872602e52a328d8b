/** Turns markdown-it's tokens into nodes. No string ever becomes HTML, and nothing here loads anything. */
import type { Token } from 'markdown-it';
import { h, type ComponentChild } from 'preact';
import { CodeBlock } from './code-block';
import { PathLink, WebLink } from './links';
import { isWebAddress, pathInCode, pathInLink, splitAtPaths } from './targets';

/** Emphasis can nest without limit. Past this depth its text stays and its style goes. */
const DEEPEST_NESTING = 32;

interface Reply {
  exchange: string;
  isGrowing: boolean;
}

export function drawTokens(tokens: Token[], reply: Reply): ComponentChild[] {
  const outer: { opening: Token; siblings: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  let skippedDepth = 0;

  for (const token of tokens) {
    if (token.nesting === 0) {
      const isInLink = outer.some(({ opening }) => opening.type === 'link_open');
      nodes.push(drawLeaf(token, reply, isInLink));
    } else if (skippedDepth > 0 || (token.nesting === 1 && outer.length === DEEPEST_NESTING)) {
      skippedDepth += token.nesting;
    } else if (token.nesting === 1) {
      outer.push({ opening: token, siblings: nodes });
      nodes = [];
    } else {
      const parent = outer.pop();
      if (!parent) continue;
      parent.siblings.push(drawContainer(parent.opening, nodes));
      nodes = parent.siblings;
    }
  }
  return nodes;
}

function drawLeaf(token: Token, reply: Reply, isInLink: boolean): ComponentChild {
  switch (token.type) {
    case 'inline':
      return drawTokens(token.children ?? [], reply);
    case 'text':
      return isInLink ? token.content : drawProse(token.content);
    case 'code_inline': {
      const code = <code>{token.content}</code>;
      const target = isInLink ? undefined : pathInCode(token.content);
      return target ? <PathLink target={target}>{code}</PathLink> : code;
    }
    case 'fence':
    case 'code_block': {
      const code = token.content.endsWith('\n') ? token.content.slice(0, -1) : token.content;
      return <CodeBlock code={code} language={token.info.trim().split(/[\s:{,]/, 1)[0] ?? ''} {...reply} />;
    }
    case 'softbreak':
    case 'hardbreak':
      return [<br />, '\n'];
    case 'hr':
      return <hr />;
    case 'image':
      return <span class="quiet">{`[Image: ${token.content} ${String(token.attrGet('src'))}]`}</span>;
    case 'as_typed':
      return <p>{token.content}</p>;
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

function drawContainer(opening: Token, children: ComponentChild[]): ComponentChild {
  // The paragraphs of a tight list.
  if (opening.hidden) return children;
  switch (opening.type) {
    case 'link_open':
      return drawLink(String(opening.attrGet('href')), children);
    case 'ordered_list_open':
      return <ol start={Number(opening.attrGet('start') ?? 1)}>{children}</ol>;
    case 'table_open':
      return (
        <div class="table" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case 'th_open':
    case 'td_open':
      return h(opening.tag, { class: /center|right/.exec(String(opening.attrGet('style')))?.[0] }, children);
    default:
      return h(opening.tag, null, children);
  }
}

function drawLink(address: string, children: ComponentChild[]): ComponentChild {
  if (isWebAddress(address)) return <WebLink url={address}>{children}</WebLink>;
  const target = pathInLink(address);
  return target ? <PathLink target={target}>{children}</PathLink> : children;
}
