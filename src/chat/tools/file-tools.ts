/** The tools that read the workspace's files. */
import * as v from 'valibot';
import { filledLine, line, lineNumber } from '../../core/model/tool-input';
import { MAX_LISTED_FILES, MAX_READ_LINES, MAX_SEARCH_LINES } from '../ports/workspace';
import { defineTool } from './tool';

const glob = v.optional(line(200));

export const READ_FILE = defineTool({
  name: 'read_file',
  description: `Read a workspace file, unsaved edits included: up to ${MAX_READ_LINES} numbered lines from start_line.`,
  input: { path: filledLine(1000), start_line: v.optional(lineNumber) },
  reads: 'files',
  wording: { did: 'read', counts: 'file' },
  answer: ({ path, start_line: start = 1 }, run) => run.workspace.readFile(path, start, run),
});

export const SEARCH_WORKSPACE = defineTool({
  name: 'search_workspace',
  description: `Find literal, case-sensitive text (not a regex) in workspace files. Gives up to ${MAX_SEARCH_LINES} lines as path:line: text.`,
  input: { query: filledLine(1000), glob },
  reads: 'files',
  wording: { did: 'searched', counts: 'time' },
  answer: ({ query, glob = '' }, run) => run.workspace.search({ query, glob }, run),
});

export const LIST_FILES = defineTool({
  name: 'list_files',
  description: `List up to ${MAX_LISTED_FILES} workspace paths, optionally by a glob such as src/**/*.ts. No tool shows git-ignored or secret files.`,
  input: { glob },
  reads: 'files',
  wording: { did: 'listed files' },
  answer: ({ glob = '' }, run) => run.workspace.listFiles(glob, run),
});
