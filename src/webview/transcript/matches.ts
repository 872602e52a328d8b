/** Paints a search's matches in an item, without touching its nodes, and brings the current one into view. */
import { literalPattern } from '../../core/conversation/find';
import { occurrences, type Found } from '../state/find';

const MOST_MATCHES = 1000;

/** Returns the function that removes the paint. */
export function showMatches(item: Element, { query, occurrence }: Found): () => void {
  let isRevealed = false;
  const paint = (): void => {
    const ranges = rangesOf(item, query);
    occurrences.value = ranges.length;
    const current = ranges.at(occurrence % ranges.length);
    CSS.highlights.set('match', new Highlight(...ranges));
    if (!current) return;
    CSS.highlights.set('current-match', new Highlight(current));
    if (!isRevealed) reveal(current);
    isRevealed = true;
  };

  paint();
  // The match may lie in Markdown that is not shown, such as a link's address.
  if (!isRevealed) scrollToTop(item);
  // Highlighting, streaming and the rest of a long reply all replace text nodes.
  const changes = new MutationObserver(paint);
  changes.observe(item, { childList: true, characterData: true, subtree: true });
  return () => {
    changes.disconnect();
    CSS.highlights.delete('match');
    CSS.highlights.delete('current-match');
  };
}

/** `scrollIntoView` would also move the editor's own frame around the page. */
function scrollToTop(item: Element): void {
  const log = item.closest('[role="log"]');
  if (log) log.scrollTop += item.getBoundingClientRect().top - log.getBoundingClientRect().top;
}

/** A match may run across nodes, as it does in highlighted code. */
function rangesOf(item: Element, query: string): Range[] {
  if (query === '') return [];
  const nodes = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  let node = nodes.nextNode() as Text | null;
  let nodeStart = 0;
  const locate = (offset: number): Text | null => {
    while (node && nodeStart + node.length <= offset) {
      nodeStart += node.length;
      node = nodes.nextNode() as Text | null;
    }
    return node;
  };

  const ranges: Range[] = [];
  const literal = new RegExp(literalPattern(query), 'giu');
  for (const match of item.textContent.matchAll(literal)) {
    const range = new Range();
    const end = match.index + match[0].length;
    const first = locate(match.index);
    if (first) range.setStart(first, match.index - nodeStart);
    const last = locate(end - 1);
    if (last) range.setEnd(last, end - nodeStart);
    if (ranges.push(range) === MOST_MATCHES) break;
  }
  return ranges;
}

function reveal(range: Range): void {
  const holder = range.startContainer.parentElement;
  for (let fold = holder?.closest('details'); fold; fold = fold.parentElement?.closest('details')) {
    fold.open = true;
  }
  // This lays out a part that was skipped for being off screen.
  holder?.scrollIntoView({ block: 'nearest' });
  for (let box = holder; box; box = box.parentElement) {
    const match = range.getBoundingClientRect();
    const view = box.getBoundingClientRect();
    box.scrollTop += match.top - view.top - view.height / 2;
    if (match.left < view.left || match.right > view.right)
      box.scrollLeft += match.left - view.left - view.width / 2;
    if (box.role === 'log') break;
  }
}
