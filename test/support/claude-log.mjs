/** A Claude Code log in a made-up home folder, which a test can let grow. */
import fs from 'node:fs';
import path from 'node:path';

export function claudeLog(home, cwd, sessionId) {
  const file = path.join(home, '.claude', 'projects', 'project', `${sessionId}.jsonl`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  let count = 0;
  const line = (type, content, more) => {
    const links = { parentUuid: count > 0 ? `${sessionId}-${count}` : null, uuid: `${sessionId}-${++count}` };
    const message = { id: `message-${count}`, role: type, content };
    return `${JSON.stringify({ type, cwd, sessionId, ...links, timestamp: new Date().toISOString(), message, ...more })}\n`;
  };
  const append = (text) => fs.appendFileSync(file, text);
  return {
    file,
    line,
    append,
    talk: (asked, answer) =>
      append(line('user', asked) + line('assistant', [{ type: 'text', text: answer }])),
  };
}
