/** The code that an exchange put into files: by applied edits, or by another tool's calls in an imported chat. */
import type { ToolCall } from '../conversation/entries';
import { type Exchange, replyText, standingRounds } from '../conversation/exchange';
import { isImported } from '../conversation/masked';
import { blockKey } from '../edits/blocks/block-key';
import { fencesIn } from '../edits/blocks/fences';
import type { Edit } from '../edits/edit';
import { standingProposals } from '../conversation/proposals';

/** The names that the agents give to the arguments of their tools for editing. */
const PATH_NAMES = ['file_path', 'filePath', 'path', 'filepath', 'target_file'];
const OLD_NAMES = ['old_string', 'oldString', 'old_str', 'old_text'];
const NEW_NAMES = [
  'new_string',
  'newString',
  'new_str',
  'new_text',
  'content',
  'file_text',
  'contents',
  'code',
];
const PATCHED_FILE = /^\*\*\* (?:Add|Update) File: (.+)\n((?:(?!\*\*\* \w+ File|\*\*\* End Patch).*\n?)*)/gm;
const SEARCH_AND_REPLACE = /^[-<]{5,} SEARCH.*\n([^]*?)^={5,}\n([^]*?)^[+>]{5,} REPLACE/gm;

export function writesOf(exchange: Exchange): Edit[] {
  const applied = standingProposals(exchange)
    .filter(({ state }) => state === 'applied')
    .flatMap(({ entry: { path, replacements, block } }) => {
      if (replacements.length > 0) return replacements.map((each) => ({ path, ...each }));
      const fence = fencesIn(replyText(exchange)).find(({ code }) => blockKey(code) === block);
      return { path, oldText: '', newText: fence?.code ?? '' };
    });
  if (!isImported(exchange)) return applied;
  const calls = standingRounds(exchange).flatMap(({ end, results = [] }) =>
    (end?.blocks ?? []).flatMap((block) =>
      block.type === 'tool_use' && !results.some(({ call, isError }) => call === block.id && isError)
        ? block
        : [],
    ),
  );
  return [...applied, ...calls.flatMap(({ input }) => editsIn(input))];
}

function editsIn(input: ToolCall['input'], outerPath?: string): Edit[] {
  const textOf = (names: string[]): string | undefined =>
    names.map((name) => input[name]).find((value) => typeof value === 'string');
  const path = textOf(PATH_NAMES) ?? outerPath;
  const newText = textOf(NEW_NAMES);
  if (path && newText !== undefined) return [{ path, oldText: textOf(OLD_NAMES) ?? '', newText }];
  return Object.values(input)
    .flat()
    .flatMap((value): Edit[] => {
      if (typeof value === 'object' && value !== null) return editsIn(value as ToolCall['input'], path);
      if (typeof value !== 'string') return [];
      const side = (lines: string, other: string): string =>
        lines.replace(new RegExp(`^[${other}@].*\\n?|^.`, 'gm'), '');
      return [
        ...[...value.matchAll(PATCHED_FILE)].map(([, file = '', lines = '']) => ({
          path: file,
          oldText: side(lines, '+'),
          newText: side(lines, '-'),
        })),
        ...[...value.matchAll(SEARCH_AND_REPLACE)].flatMap(([, oldText = '', text = '']) =>
          path ? { path, oldText, newText: text } : [],
        ),
      ];
    });
}

/** An imported path may be absolute, and from another machine. */
export function isSameFile(written: string, name: string): boolean {
  return `/${written.replaceAll('\\', '/')}`.endsWith(`/${name}`);
}
