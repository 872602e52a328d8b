/** The Markdown dialect: raw HTML is text, and only web addresses and file paths make links. */
import MarkdownIt, { type StateBlock } from 'markdown-it';
import { keepCellsWhole } from './syntax/cells';
import { takeMarkers } from './syntax/markers';
import { takeInlineMaths, takeMathsBlock } from './syntax/maths';
import { takeMarksInName } from './syntax/names';
import { allowUnspacedEmphasis } from './syntax/unspaced';
import { isWebAddress, pathInLink } from './targets';

/** Deeper quotes and lists are shown as typed. At its own limit, markdown-it would drop their text. */
const DEEPEST_LEVEL = 16;

export const parser = new MarkdownIt({ html: false, breaks: true, linkify: true });

// Or file names such as main.py would be taken for hosts.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.validateLink = (address) => isWebAddress(address) || pathInLink(address) !== undefined;
keepCellsWhole(parser);
parser.block.ruler.before('table', 'too_deep', takeLineAsTyped);
parser.block.ruler.after('fence', 'maths', takeMathsBlock, { alt: ['paragraph'] });
parser.core.ruler.after('block', 'markers', takeMarkers);
parser.inline.ruler.before('escape', 'maths', takeInlineMaths);
parser.inline.ruler.before('escape', 'names', takeMarksInName);
allowUnspacedEmphasis(parser);

function takeLineAsTyped(state: StateBlock, line: number): boolean {
  if (state.level < DEEPEST_LEVEL) return false;
  state.push('as_typed', 'p', 0).content = state.getLines(line, line + 1, state.blkIndent, false);
  state.line = line + 1;
  return true;
}
