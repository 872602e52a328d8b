/** The tools that read the workspace's files. */
import * as v from 'valibot';
import { filledLine, flag, line, lineNumber, wholeNumber } from '../../core/model/tool-input';
import { MAX_LISTED_FILES, MAX_READ_LINES, MAX_SEARCH_LINES, type ToolLimits } from '../ports/workspace';
import { defineTool, type ToolRun } from './tool';

const glob = v.optional(line(200));
const MOST_CONTEXT_LINES = 10;

async function seeingPending({ maxBytes, signal, proposer }: ToolRun): Promise<ToolLimits> {
  return { maxBytes, signal, pending: await proposer.pendingTexts() };
}

export const READ_FILE = defineTool({
  name: 'read_file',
  description: `Read up to ${MAX_READ_LINES} numbered lines of a file. File tools show unsaved edits and your pending proposals.`,
  input: { path: filledLine(1000), start_line: v.optional(lineNumber), end_line: v.optional(lineNumber) },
  reads: 'files',
  wording: { did: 'read', counts: 'file' },
  answer: async ({ path, start_line: start = 1, end_line: end }, run) =>
    run.workspace.readFile(path, { start, end }, await seeingPending(run)),
});

export const SEARCH_WORKSPACE = defineTool({
  name: 'search_workspace',
  description: `Find case-sensitive text, or a regex, in files. Gives up to ${MAX_SEARCH_LINES} lines as path:line: text, with context lines around each.`,
  input: { query: filledLine(1000), glob, regex: v.optional(flag), context: v.optional(wholeNumber(0)) },
  reads: 'files',
  wording: { did: 'searched', counts: 'time' },
  answer: async ({ context = 0, ...request }, run) =>
    run.workspace.search(
      { ...request, context: Math.min(context, MOST_CONTEXT_LINES) },
      await seeingPending(run),
    ),
});

export const LIST_FILES = defineTool({
  name: 'list_files',
  description: `List up to ${MAX_LISTED_FILES} paths, optionally by a glob such as src/**/*.ts. Git-ignored and secret files are withheld.`,
  input: { glob },
  reads: 'files',
  wording: { did: 'listed files' },
  answer: async ({ glob = '' }, run) => run.workspace.listFiles(glob, await seeingPending(run)),
});

export const READ_GIT = defineTool({
  name: 'read_git',
  description: 'Read git. revision is a commit or a range; without it, diff gives the uncommitted changes.',
  input: {
    what: v.picklist(['status', 'log', 'diff', 'blame'], 'must be status, log, diff or blame.'),
    path: v.optional(line(1000)),
    revision: v.optional(line(200)),
  },
  reads: 'files',
  wording: { did: 'read git' },
  answer: ({ revision, ...request }, run) =>
    run.workspace.readGit({ ...request, revision: revision || undefined }, run),
});
