/** The tools that propose changes to files. None of them writes. */
import * as v from 'valibot';
import { filledLine, flag } from '../../core/model/tool-input';
import { defineTool } from './tool';

const text = v.string('must be a string.');

const path = filledLine(1000);
const wording = { did: 'proposed', counts: 'edit' } as const;

export const PROPOSE_EDIT = defineTool({
  name: 'propose_edit',
  description:
    'Change text in a file, or create a file. Replaces old_text, which must be in the file exactly once unless replace_all, with new_text. An empty old_text makes a new file. Proposals stay pending, and can be edited further, until the user applies them.',
  input: { path, old_text: text, new_text: text, replace_all: v.optional(flag) },
  reads: 'files',
  wording,
  answer: ({ path, old_text: oldText, new_text: newText, replace_all: everywhere }, { call, proposer }) =>
    proposer.edit({ path, oldText, newText: newText.toWellFormed(), everywhere }, call.id),
});

export const PROPOSE_RENAME = defineTool({
  name: 'propose_rename',
  description: 'Propose moving a file to another path. Its text stays, so fix imports with propose_edit.',
  input: { path, new_path: path },
  reads: 'files',
  wording,
  answer: ({ path, new_path: newPath }, { call, proposer }) => proposer.rename(path, newPath, call.id),
});

export const PROPOSE_DELETE = defineTool({
  name: 'propose_delete',
  description: 'Propose deleting a file.',
  input: { path },
  reads: 'files',
  wording,
  answer: ({ path }, { call, proposer }) => proposer.delete(path, call.id),
});
