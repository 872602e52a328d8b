/** The user's files, as the chat and the model may have them. */
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { EditorFiles } from '../chat/ports/editor-files';
import type { Attached, Workspace } from '../chat/ports/workspace';
import { pickedFile, snapshotOf, textAttachment } from './attachments/attach-file';
import { DIFF, type IndexedName, indexNames, PROBLEMS, rankMentions } from './attachments/completion';
import { describeChanges } from './git/diff';
import { readInstructions } from './instructions';
import { describeProblems } from './attachments/problems';
import { passOver, reasonFor } from './refusal';
import { admit, confine, listNames, openScope } from './files/scope';
import { fit } from './files/text-blocks';
import { runTool, TOOLS } from './tools/tools';

/** Long enough to serve the keystrokes of one mention. */
const NAMES_LIFETIME_MS = 5000;

export function createWorkspace(editor: EditorFiles): Workspace {
  const namesToComplete = recentNames(editor);
  const isReadable = (): boolean => editor.isTrusted() && editor.folders().length > 0;
  return {
    tools: () => (isReadable() ? TOOLS : []),
    runTool: (call, limits) => runTool(editor, call, limits),
    projectInstructions: async (maxBytes) =>
      isReadable() ? readInstructions(await openScope(editor), maxBytes) : undefined,
    complete: async (query) =>
      rankMentions(query, isReadable() ? [PROBLEMS, DIFF] : [PROBLEMS], await namesToComplete()),
    attachMention: (value, maxBytes) => attachMention(editor, value, maxBytes).catch(refused(value)),
    attachFile: (path, maxBytes) => attachFile(editor, path, maxBytes).catch(refused(basename(path))),
    locate: (path) => locate(editor, path).catch(passOver),
  };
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

async function attachMention(editor: EditorFiles, value: string, maxBytes: number): Promise<Attached> {
  const scope = await openScope(editor);
  switch (value) {
    case PROBLEMS.value:
      return textAttachment('@problems', fit(await describeProblems(scope), maxBytes));
    case DIFF.value:
      return textAttachment('@diff', fit(await describeChanges(scope, maxBytes), maxBytes));
    default:
      return snapshotOf(scope, await admit(scope, value), maxBytes);
  }
}

async function attachFile(editor: EditorFiles, absolutePath: string, maxBytes: number): Promise<Attached> {
  const scope = await openScope(editor);
  return snapshotOf(scope, await pickedFile(scope, absolutePath), maxBytes);
}

/** Answers with the path under which the editor knows the file, so that no second tab opens for it. */
async function locate(editor: EditorFiles, name: string): Promise<string | undefined> {
  const { folder, path } = (await confine(await openScope(editor), name)).real;
  const absolutePath = join(folder.opened, path);
  return (await stat(absolutePath)).isFile() ? absolutePath : undefined;
}
