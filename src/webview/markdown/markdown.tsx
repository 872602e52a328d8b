/** A reply's text. Blocks that have settled are never drawn again, and a long text is drawn over several tasks. */
import type { VNode } from 'preact';
import { useLayoutEffect, useReducer, useRef } from 'preact/hooks';
import { hasSameValues, memo } from '../controls/memo';
import { LONG_TEXT } from '../controls/plain-text';
import { drawTokens } from './nodes';
import { advance, emptyOutline, needsSecondReading, type MarkdownBlock } from './outline';

const SECTION_BLOCKS = 40;
const SECTION_LENGTH = 8000;

interface MarkdownProps {
  text: string;
  exchange: string;
  isGrowing: boolean;
}

export function Markdown({ text, exchange, isGrowing }: MarkdownProps): VNode {
  const kept = useRef(emptyOutline());
  const [, takeStep] = useReducer((steps: number) => steps + 1, 0);

  let outline = advance(kept.current, text);
  if (!isGrowing && needsSecondReading(outline)) outline = advance(emptyOutline(outline.defined), text);
  kept.current = outline;

  const isCovered = outline.covered === text.length;
  useLayoutEffect(() => {
    if (isCovered) return undefined;
    const timer = setTimeout(takeStep);
    return () => clearTimeout(timer);
  });

  const blocks = [...outline.settled, ...outline.open];
  const sections = inSections(blocks);
  return (
    <div class={text.length > LONG_TEXT ? 'markdown long' : 'markdown'}>
      {sections.map((section, index) => (
        <Section
          key={index}
          blocks={section}
          exchange={exchange}
          isGrowing={(isGrowing || !isCovered) && index === sections.length - 1}
        />
      ))}
    </div>
  );
}

function inSections(blocks: MarkdownBlock[]): MarkdownBlock[][] {
  const sections: MarkdownBlock[][] = [];
  for (const block of blocks) {
    const section = sections.at(-1) ?? [];
    const first = section[0];
    if (first && section.length < SECTION_BLOCKS && block.start - first.start < SECTION_LENGTH)
      section.push(block);
    else sections.push([block]);
  }
  return sections;
}

const Section = memo(
  ({ blocks, exchange, isGrowing }: Omit<MarkdownProps, 'text'> & { blocks: MarkdownBlock[] }): VNode => (
    <div class="section">
      {blocks.map((block, index) => (
        <BlockView
          key={index}
          block={block}
          exchange={exchange}
          isGrowing={isGrowing && block === blocks.at(-1)}
        />
      ))}
    </div>
  ),
  (before, after) => before.isGrowing === after.isGrowing && hasSameValues(before.blocks, after.blocks),
);

const BlockView = memo(
  ({ block, ...reply }: Omit<MarkdownProps, 'text'> & { block: MarkdownBlock }): VNode => (
    <>{drawTokens(block.tokens, reply)}</>
  ),
);
