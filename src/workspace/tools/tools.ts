/** What the model's tools do with files. Each call checks its permission anew, and a failure is its answer. */
import type { EditorFiles } from '../../chat/ports/editor-files';
import type { FileTools, ToolLimits, ToolText } from '../../chat/ports/workspace';
import { cutToBytes } from '../../core/text';
import { openScope, type Scope, withPending } from '../files/scope';
import { reasonFor, Refusal } from '../refusal';
import { listFiles } from './list-files';
import { readPage } from './read-file';
import { readGit } from './read-git';
import { search } from './search';

const MAX_RESULT_BYTES = 32_000;

export function createFileTools(editor: EditorFiles): FileTools {
  async function answer(
    { maxBytes, signal, pending }: ToolLimits,
    read: (scope: Scope, maxBytes: number) => Promise<string>,
  ): Promise<ToolText> {
    const cap = Math.min(maxBytes, MAX_RESULT_BYTES);
    const capped = (text: string): string => cutToBytes(text.toWellFormed(), cap);
    try {
      if (!editor.isTrusted())
        throw new Refusal('The workspace is not trusted, so its files cannot be read.');
      if (editor.folders().length === 0)
        throw new Refusal('No folder is open, so there are no files to read.');
      return { text: capped(await read(withPending(await openScope(editor, signal), pending), cap)) };
    } catch (error) {
      return { text: capped(signal.aborted ? 'Stopped.' : reasonFor(error, 'The file')), isError: true };
    }
  }

  return {
    readFile: (path, lines, limits) => answer(limits, (scope, cap) => readPage(scope, path, lines, cap)),
    search: (input, limits) => answer(limits, (scope, cap) => search(scope, input, cap)),
    listFiles: (glob, limits) => answer(limits, (scope, cap) => listFiles(scope, glob, cap)),
    readGit: (request, limits) => answer(limits, (scope, cap) => readGit(scope, request, cap)),
  };
}
