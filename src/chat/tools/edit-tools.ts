/** The tools that propose changes to files. None of them writes. */
import * as v from 'valibot';
import { filledLine } from '../../core/model/tool-input';
import { defineTool } from './tool';

const text = v.string('must be a string.');

export const PROPOSE_EDIT = defineTool({
  name: 'propose_edit',
  description:
    'Propose replacing old_text, which must be in the file exactly once, with new_text. An empty old_text makes a new file. Writes nothing: the user reviews and applies it.',
  input: { path: filledLine(1000), old_text: text, new_text: text },
  reads: 'files',
  wording: { did: 'proposed', counts: 'edit' },
  answer: ({ path, old_text: oldText, new_text: newText }, { call, proposer }) =>
    proposer.answerCall({ path, oldText, newText: newText.toWellFormed() }, call.id),
});
