/** opencode's Markdown export: a heading for each message, after a rule. */
import type { ImportSource } from '../source';
import { Transcript } from '../transcript';
import { sectionsOf, thinkingAndAnswer } from './headed-text';

const HEADER = /^# (.*)\s+\*\*Session ID:\*\* (ses_\w+)/;
const SPEAKER = /\n---\n\n## (User|Assistant(?: \(.*\))?)(?=\n|$)/;
/** Early versions put the whole call in a fence. */
const STEP = /^(?:```\n(?=Tool: )|\*\*(?=Tool: .*\*\*$)|(?=_Thinking:_$))(Tool: [\w.-]+|_Thinking:_)\**$/m;
/** Dates are in the user's local form, of which only these are unambiguous. */
const CREATED = /^\*\*Created:\*\* (\d{4}[/-].*|[\d/]+, [\d:]+\s[AP]M)$/m;

export const opencode: ImportSource = {
  name: 'opencode',

  recognises: ({ text }) => HEADER.test(text.slice(0, 2000)),

  read(file) {
    const transcript = new Transcript(file.report);
    const text = file.text();
    const [, title = '', key = ''] = HEADER.exec(text) ?? [];
    if (!title.startsWith('New session - ')) transcript.title = title;
    for (const { heading, body } of sectionsOf(text.trimEnd().replace(/\n---$/, ''), SPEAKER)) {
      if (heading === '') transcript.setTime(CREATED.exec(body)?.[1]?.replace(/\s/g, ' '));
      else if (heading === 'User') transcript.ask(body);
      else if (!heading.startsWith('Assistant (Compaction')) {
        transcript.model = heading.replace(/\)$/, '').split(' · ')[1] ?? transcript.model;
        addReply(transcript, body);
      }
    }
    file.add(key, transcript);
  },
};

function addReply(transcript: Transcript, text: string): void {
  for (const { heading, body } of sectionsOf(text, STEP)) {
    if (heading.startsWith('Tool: ')) {
      addTool(transcript, heading.slice('Tool: '.length), body);
      continue;
    }
    const [thinking, answer] = heading ? thinkingAndAnswer(body) : ['', body];
    transcript.think(thinking);
    transcript.say(answer);
  }
}

/** An output's own fences are not escaped, so it runs to the last one. */
function addTool(transcript: Transcript, name: string, text: string): void {
  const [head = '', input] = /^\*\*Input:\*\*\n```json\n([^]*?)\n```\s*/.exec(text) ?? [];
  const rest = text.slice(head.length);
  const [block = '', kind, output = ''] = /^\*\*(Output|Error):\*\*\n```\n([^]*)\n```/.exec(rest) ?? [];
  transcript.ranTool(name, input, output.replace(/\n```$/, ''), kind === 'Error');
  transcript.say(rest.slice(block.length).replace(/^```$/, '').trim());
}
