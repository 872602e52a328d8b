/** How much of an imported reply there is, which tells its later form from an earlier one. */
import type { Block, ToolResult } from '../conversation/entries';

export const NO_RESULT = 'The imported conversation has no result for this call.';

export function sizeOfBlocks(blocks: readonly Block[]): number {
  const sizeOf = (block: Block): number =>
    block.type === 'text' ? block.text.length : block.type === 'thinking' ? block.thinking.length : 0;
  return blocks.reduce((sum, block) => sum + 1 + sizeOf(block), 0);
}

export function sizeOfResults(results: readonly ToolResult[]): number {
  return results.reduce((sum, { text }) => sum + (text === NO_RESULT ? 1 : 2 + text.length), 0);
}
