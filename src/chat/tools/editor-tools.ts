/** The editor's tools that the user has chosen, as tools of Cairn's. */
import type { ToolCall } from '../../core/conversation/entries';
import { fingerprint } from '../../core/fingerprint';
import { maskSecrets } from '../../core/secrets/secrets';
import { cutToBytes } from '../../core/text';
import type { ToolAnswer } from '../memory/look-up';
import type { EditorTools } from '../ports/editor-tools';
import type { Tool } from './tool';

const CUT = '\n[The rest did not fit.]';
/** A secret at the cut is masked whole. */
const MASKING_REACH = 20_000;

/** A dense result is asked for again, shorter. The tool must not run twice for that. */
const results = new WeakMap<ToolCall, Promise<ToolAnswer>>();

export function editorTools(editor: EditorTools, isTaken: (name: string) => boolean): Tool[] {
  return editor.chosenTools().map(({ name, ...definition }) => ({
    definition: { ...definition, name: /^[\w-]{1,64}$/.test(name) && !isTaken(name) ? name : aliasOf(name) },
    reads: 'files',
    wording: { did: 'used', counts: 'time' },
    answer: async ({ call, signal, maxBytes }) => {
      const result = results.get(call) ?? invoke(editor, name, call, signal);
      results.set(call, result);
      const { text, isError } = await result;
      const masked = maskSecrets(text.slice(0, maxBytes + MASKING_REACH)).toWellFormed();
      const fits = cutToBytes(masked, maxBytes) === masked && text.length <= maxBytes + MASKING_REACH;
      return { text: fits ? masked : cutToBytes(masked, maxBytes - CUT.length) + CUT, isError };
    },
  }));
}

/** A name that every server accepts. */
function aliasOf(name: string): string {
  return `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${fingerprint(name).slice(0, 8)}`;
}

function invoke(
  editor: EditorTools,
  name: string,
  { input }: ToolCall,
  signal: AbortSignal,
): Promise<ToolAnswer> {
  return editor.invokeTool(name, input, signal).then(
    (text) => ({ text: text.trim() ? text : 'The tool gave no text.' }),
    (error: unknown) => ({
      text: `The tool was declined, or failed: ${error instanceof Error ? error.message : String(error)}`,
      isError: true,
    }),
  );
}
