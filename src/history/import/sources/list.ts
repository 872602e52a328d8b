/** The other tools whose chats Cairn imports. The first that recognises a file reads it. */
import type { ImportSource } from '../source';
import { aider } from './aider';
import { chatGpt } from './chatgpt';
import { claudeAi } from './claude-ai';
import { claudeCode } from './claude-code';
import { cline, rooCode } from './cline';
import { clineSession } from './cline-session';
import { codex } from './codex';
import { continueDev } from './continue';
import { copilotChat } from './copilot-chat';
import { copilotCli } from './copilot-cli';
import { cursorExport, cursorLog, cursorText } from './cursor';
import { geminiCli } from './gemini-cli';
import { opencode } from './opencode';
import { specStory } from './specstory';

export const SOURCES: readonly ImportSource[] = [
  claudeCode,
  copilotChat,
  claudeAi,
  chatGpt,
  rooCode,
  cline,
  clineSession,
  continueDev,
  codex,
  geminiCli,
  copilotCli,
  cursorLog,
  cursorText,
  cursorExport,
  opencode,
  specStory,
  aider,
];
