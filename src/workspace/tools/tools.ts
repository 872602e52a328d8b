/** The tools that the model may call: their definitions, the check of their input, and their errors. */
import * as v from 'valibot';
import type { EditorFiles } from '../../chat/ports/editor-files';
import type { ToolCall, ToolDefinition } from '../../core/conversation/entries';
import { cutToBytes, excerpt, formatCount } from '../../core/text';
import { filledLine, line, lineNumber, type ToolInput, toolInput } from '../../core/tool-input';
import { globMatcher } from './glob';
import { isExportFile } from '../files/own-exports';
import { filterYielding } from '../pacing';
import { ResultPage } from './result-page';
import { MAX_READ_LINES, readPage } from './read-file';
import { passOver, reasonFor, Refusal } from '../refusal';
import { admit, listNames, openScope, type Scope } from '../files/scope';
import { MAX_SEARCH_LINES, search } from './search';

const MAX_LISTED_FILES = 300;
const FILES_AT_ONCE = 16;
const MAX_RESULT_BYTES = 32_000;

const glob = v.optional(line(200));
const readInput = toolInput({ path: filledLine(1000), start_line: v.optional(lineNumber) });
const searchInput = toolInput({ query: filledLine(1000), glob });
const listInput = toolInput({ glob });

export const TOOLS: ToolDefinition[] = [
  {
    name: 'read_file',
    description: `Read a workspace file, unsaved edits included: up to ${MAX_READ_LINES} numbered lines from start_line.`,
    input_schema: readInput.jsonSchema,
  },
  {
    name: 'search_workspace',
    description: `Find literal, case-sensitive text (not a regex) in workspace files. Gives up to ${MAX_SEARCH_LINES} lines as path:line: text.`,
    input_schema: searchInput.jsonSchema,
  },
  {
    name: 'list_files',
    description: `List up to ${MAX_LISTED_FILES} workspace paths, optionally by a glob such as src/**/*.ts. No tool shows git-ignored or secret files.`,
    input_schema: listInput.jsonSchema,
  },
];

export async function runTool(
  editor: EditorFiles,
  call: ToolCall,
  { maxBytes, signal }: { maxBytes: number; signal: AbortSignal },
): Promise<{ text: string; isError?: boolean }> {
  const cap = Math.min(maxBytes, MAX_RESULT_BYTES);
  const capped = (text: string): string => cutToBytes(text.toWellFormed(), cap);
  try {
    if (!editor.isTrusted()) throw new Refusal('The workspace is not trusted, so its files cannot be read.');
    if (editor.folders().length === 0) throw new Refusal('No folder is open, so there are no files to read.');
    return { text: capped(await answer(await openScope(editor, signal), call, cap)) };
  } catch (error) {
    return { text: capped(signal.aborted ? 'Stopped.' : reasonFor(error, 'The file')), isError: true };
  }
}

function answer(scope: Scope, call: ToolCall, maxBytes: number): Promise<string> {
  switch (call.name) {
    case 'read_file': {
      const input = inputOf(call, readInput);
      return readPage(scope, input.path, input.start_line ?? 1, maxBytes);
    }
    case 'search_workspace':
      return search(scope, { glob: '', ...inputOf(call, searchInput) }, maxBytes);
    case 'list_files':
      return listFiles(scope, inputOf(call, listInput).glob ?? '', maxBytes);
    default:
      throw new Refusal(`There is no tool named "${excerpt(call.name, 80)}".`);
  }
}

function inputOf<Input>(call: ToolCall, { check }: ToolInput<Input>): Input {
  const checked = check(call);
  if ('fault' in checked) throw new Refusal(checked.fault);
  return checked.input;
}

async function listFiles(scope: Scope, pattern: string, maxBytes: number): Promise<string> {
  const matches = globMatcher(pattern);
  const matchesInFolder = (name: string): boolean =>
    scope.folders.some(
      ({ prefix }) => prefix && name.startsWith(prefix) && matches(name.slice(prefix.length)),
    );
  const names = await filterYielding(
    await listNames(scope),
    (name) => matches(name) || matchesInFolder(name),
    scope.signal,
  );
  const page = new ResultPage(MAX_LISTED_FILES, maxBytes);
  // When not all fit, the files nearest the top say the most about a project.
  const depths = new Map(names.map((name) => [name, name.split('/').length]));
  if (names.length > MAX_LISTED_FILES) names.sort((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
  // Only its content tells an export, so only the files that are about to be listed are opened.
  for (let start = 0; start < names.length; start += FILES_AT_ONCE) {
    const batch = names.slice(start, start + FILES_AT_ONCE);
    const areExports = await Promise.all(batch.map((name) => namesAnExport(scope, name)));
    for (const [index, name] of batch.entries()) {
      if (areExports[index] || page.add(name)) continue;
      const more = formatCount(names.length - start - index);
      return page.text(`There are ${more} more. Narrow the list with a glob.`);
    }
  }
  return page.length > 0 ? page.text() : 'No files match.';
}

async function namesAnExport(scope: Scope, name: string): Promise<boolean> {
  const file = await admit(scope, name).catch(passOver);
  return file !== undefined && isExportFile(scope, file);
}
