/** The words that ask a model for a commit message, and the message in its answer. */
import type { EntryOf } from '../conversation/entries';
import { maskSecrets } from '../secrets/secrets';
import { cutToBytes } from '../text';

const LOGGED_MESSAGE_BYTES = 500;

const INSTRUCTION = [
  'Write the commit message for the staged changes.',
  'Say what they do, and why as far as this conversation tells. Invent no reason, and describe nothing that is not staged.',
  'Follow the language, form and length of the recent messages, if there are any.',
  'Call no tools, add no <cairn> tag, and reply with the message alone.',
].join(' ');

/** Nobody looks at these texts before they leave, so secrets are masked. `log` has the newest message first. */
export function commitMessageRequest(
  staged: { text: string; cut: boolean },
  log: string[],
): Pick<EntryOf<'message'>, 'text' | 'attachments'> {
  const recent = log
    .map((message) => cutToBytes(maskSecrets(message.trim()), LOGGED_MESSAGE_BYTES))
    .join('\n---\n');
  return {
    text: INSTRUCTION,
    attachments: [
      ...(recent ? [{ kind: 'text' as const, name: 'Recent commit messages', text: recent }] : []),
      { kind: 'text', name: '@staged', text: maskSecrets(staged.text), cut: staged.cut },
    ],
  };
}

/** Models add a fence, a tag or "Here is the message:" however they are asked. A subject never ends in a colon. */
export function commitMessageIn(answer: string): string {
  const text = answer
    .replace(/^<cairn>.*<\/cairn>\s*$/gm, '')
    .trim()
    .replace(/^.*:\**\s*\n/, '')
    .trim();
  return (/^(`{3,})[\w-]*\n([^]*)\n\1(?:\n|$)/.exec(text)?.[2] ?? text).trim();
}
