/** The user's files, as the chat and the model may have them. */
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { EditorFiles } from '../chat/ports/editor-files';
import type { Attached, Workspace } from '../chat/ports/workspace';
import { maskSecrets } from '../core/secrets/secrets';
import { excerpt } from '../core/text';
import { activeFileReader } from './attachments/active-file';
import { pickedFile, snapshotOf } from './attachments/attach-file';
import { type IndexedName, indexNames } from './attachments/completion';
import { attachMention, completeMention } from './attachments/mentions';
import { terminalAttachment } from './attachments/terminal';
import { editableFile, presentText, savedCopy } from './files/editable';
import { confine, listNames, openScope } from './files/scope';
import { fit } from './files/text-blocks';
import { blameLines } from './git/blame';
import { describeChanges } from './git/diff';
import { STAGED } from './git/patches';
import { describeWorkspace } from './facts';
import { readInstructions } from './instructions';
import { passOver, reasonFor } from './refusal';
import { createFileTools } from './tools/tools';

/** Long enough to serve the keystrokes of one mention. */
const NAMES_LIFETIME_MS = 5000;
const MOST_NAMESAKES = 50;

export function createWorkspace(editor: EditorFiles): Workspace {
  const namesToComplete = recentNames(editor);
  const isReadable = (): boolean => editor.isTrusted() && editor.folders().length > 0;
  return {
    isReadable,
    ...createFileTools(editor),
    describe: async () => (isReadable() ? describeWorkspace(editor) : undefined),
    projectInstructions: async (maxBytes) =>
      isReadable() ? readInstructions(await openScope(editor), maxBytes) : undefined,
    complete: (query) => completeMention(editor, query, namesToComplete()),
    attachMention: (value, maxBytes) => attachMention(editor, value, maxBytes).catch(refused(value)),
    attachFile: (path, maxBytes) => attachFile(editor, path, maxBytes).catch(refused(basename(path))),
    attachTerminal: async (source, maxBytes) =>
      terminalAttachment(source, await editor.terminalText(source), maxBytes),
    attachOutput: (output, maxBytes) => terminalAttachment('command', output, maxBytes),
    stagedChanges: async (within, maxBytes) =>
      describeChanges(await openScope(editor), maxBytes, { span: STAGED, within }).then(
        (patch) => fit(patch, maxBytes),
        refusal(within),
      ),
    failedCommand: () => {
      const command = editor.failedCommand();
      return command && excerpt(maskSecrets(command), 80);
    },
    forgetFailedCommand: () => editor.forgetFailedCommand(),
    activeFile: activeFileReader(editor),
    locate: (path) => locate(editor, path, namesToComplete),
    blame: async (path, first, last) => blameLines(await openScope(editor), path, first, last),
    fileToEdit: async (path) => editableFile(await openScope(editor), path).catch(refusal(path)),
    savedCopy: async (name) => savedCopy(await openScope(editor), name).catch(refusal(name)),
    textOf: async (path) => presentText(await openScope(editor), path).then((text) => ({ text }), passOver),
  };
}

function refusal(name: string): (error: unknown) => { refusal: string } {
  return (error) => ({ refusal: reasonFor(error, name) });
}

function refused(name: string): (error: unknown) => Attached {
  return (error) => ({ kind: 'refused', reason: reasonFor(error, name) });
}

function recentNames(editor: EditorFiles): () => Promise<IndexedName[]> {
  let recent: { folders: string; expires: number; names: Promise<IndexedName[]> } | undefined;
  return () => {
    const folders = JSON.stringify(editor.folders());
    if (recent?.folders === folders && Date.now() < recent.expires) return recent.names;
    // The lifetime starts when the listing ends, so that slow listings do not pile up.
    const names = openScope(editor)
      .then(listNames)
      .then(indexNames)
      .finally(() => (listing.expires = Date.now() + NAMES_LIFETIME_MS));
    const listing = { folders, expires: Infinity, names };
    recent = listing;
    return names;
  };
}

async function attachFile(editor: EditorFiles, absolutePath: string, maxBytes: number): Promise<Attached> {
  const scope = await openScope(editor);
  return snapshotOf(scope, await pickedFile(scope, absolutePath), maxBytes);
}

/** Answers with the path under which the editor knows the file, so that no second tab opens for it. */
async function locate(
  editor: EditorFiles,
  name: string,
  listed: () => Promise<IndexedName[]>,
): Promise<string[]> {
  const scope = await openScope(editor);
  const pathOf = async (candidate: string): Promise<string | undefined> => {
    const { folder, path } = (await confine(scope, candidate)).real;
    const absolutePath = join(folder.opened, path);
    return (await stat(absolutePath)).isFile() ? absolutePath : undefined;
  };
  const exact = await pathOf(name).catch(passOver);
  if (exact) return [exact];
  const ending = name.normalize().replaceAll('\\', '/').replace(/^\.\//, '');
  const names = await listed();
  const after = (mark: string): IndexedName[] => names.filter((each) => each.name.endsWith(mark + ending));
  // In prose, a link has only the last word of a path with spaces.
  const namesakes = (after('/').length > 0 ? after('/') : after(' ')).slice(0, MOST_NAMESAKES);
  const paths = await Promise.all(namesakes.map((each) => pathOf(each.name).catch(passOver)));
  return [...new Set(paths.filter((path) => path !== undefined))];
}
