/** Files of known tools that hold too little to import, and the file to choose in their place. */

const ADVICE: [start: RegExp, what: string, instead: string][] = [
  [
    /^\s*[╭▐▗][^]{0,600}Claude Code/,
    "Claude Code's text export",
    "the session's .jsonl in ~/.claude/projects",
  ],
  [
    /^\*\*User:\*\*\s+<(?:task|user_message)>|^\[\s*\{\s*"ts":\s*\d+,\s*"type":\s*"say"/,
    'what Cline or Roo Code showed of a task',
    "the task's api_conversation_history.json",
  ],
  [
    /^\[\s*\{\s*"sessionId":.{0,100}\s*"messageId":/,
    "Gemini CLI's list of prompts",
    'a session file in the folder "chats" beside it',
  ],
];

/** Whole sentences, or undefined for any other file. */
export function adviceFor(text: string): string | undefined {
  const [, what, instead] = ADVICE.find(([start]) => start.test(text.slice(0, 2000))) ?? [];
  return (
    what && `This is ${what}, which Cairn does not read. Run Import from Other Tools, or choose ${instead}.`
  );
}
