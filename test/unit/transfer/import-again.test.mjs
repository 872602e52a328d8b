import assert from 'node:assert/strict';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { newEntries } from '../../../src/core/export/new-entries.ts';
import { importFile, nextRequest, toolFixture } from '../../support/import-fuzz.mjs';

const recordOf = (file) => importFile(file).records?.[0];
const sent = (conversation) => nextRequest(conversation).messages;
const startsOf = (items) => items.map((_, index) => items.slice(0, index + 1));
/** Without the branch that an edit replaced, the log only grows. */
const lineStarts = (name) =>
  startsOf(
    toolFixture(name)
      .split('\n')
      .filter((line) => !line.includes('ABANDONED')),
  ).map((lines) => lines.join('\n'));

const sectionStarts = (name, heading) =>
  startsOf(toolFixture(name).split(heading)).map((sections) => sections.join(''));

function importInto(conversation, file) {
  const added = newEntries(conversation, recordOf(file));
  for (const entry of added) conversation.add(entry);
  return added;
}

describe('importing a file again', () => {
  const session = JSON.parse(toolFixture('continue.json'));
  const clineSession = JSON.parse(toolFixture('cline-session.json'));
  const [chat] = JSON.parse(toolFixture('chatgpt.json'));
  const stages = {
    'Claude Code': lineStarts('claude-code.jsonl'),
    Codex: lineStarts('codex.jsonl'),
    'Copilot Chat': [...lineStarts('copilot-patches.jsonl'), toolFixture('copilot-export.json')],
    aider: lineStarts('aider.md'),
    SpecStory: sectionStarts('specstory.md', /^(?=_\*\*(?:User \(|A))/m),
    'Gemini CLI': [...lineStarts('gemini.jsonl'), toolFixture('gemini.json')],
    'Copilot CLI': lineStarts('copilot-cli.jsonl'),
    Cursor: lineStarts('cursor.jsonl'),
    'Cursor, as text': sectionStarts('cursor.txt', /^(?=user:|assistant:)/m),
    opencode: sectionStarts('opencode.md', /^(?=## )/m),
    'Cline 4': startsOf(clineSession.messages).map((messages) => ({ ...clineSession, messages })),
    Cline: startsOf(JSON.parse(toolFixture('cline.json'))),
    Continue: startsOf(session.history).map((history) => ({ ...session, history })),
    ChatGPT: ['u1', 'c', 'o', 'a1', 'u2', 'a2'].map((node) => [{ ...chat, current_node: node }]),
  };
  for (const [tool, files] of Object.entries(stages)) {
    const whole = recordOf(files.at(-1));
    const earlier = files.filter(recordOf);

    it(`completes a chat of ${tool} by appending, wherever it had stopped`, () => {
      assert.ok(earlier.length > 4);
      for (const file of earlier) {
        const { id, entries } = recordOf(file);
        assert.equal(id, whole.id);
        assert.deepEqual(
          sent(new Conversation([...entries, ...whole.entries])),
          sent(new Conversation(whole.entries)),
        );
        assert.deepEqual(
          newEntries(new Conversation(entries), whole),
          new Conversation([...entries, ...whole.entries]).entries.slice(entries.length),
        );
      }
    });

    it(`takes nothing from an older file of ${tool}`, () => {
      const conversation = new Conversation(whole.entries);
      for (const file of earlier) {
        assert.deepEqual(
          importInto(conversation, file).filter(({ type }) => type !== 'title'),
          [],
        );
      }
    });
  }

  it('replaces a reply that was generated again, and does not go back to the old one', () => {
    const conversation = new Conversation(recordOf([chat]).entries);
    const regenerated = [{ ...chat, current_node: 'x2' }];
    importInto(conversation, regenerated);
    importInto(conversation, [chat]);
    assert.deepEqual(sent(conversation), sent(new Conversation(recordOf(regenerated).entries)));
  });

  it("follows the tool's new title, unless the user has chosen one", () => {
    const conversation = new Conversation(recordOf([chat]).entries);
    importInto(conversation, [{ ...chat, title: 'Second' }]);
    assert.equal(conversation.title, 'Second');
    conversation.add({ type: 'title', id: 'mine', at: 1, text: 'Mine' });
    importInto(conversation, [{ ...chat, title: 'Third' }]);
    assert.equal(conversation.title, 'Mine');
  });

  it('does not bring back an erased exchange', () => {
    const { entries } = recordOf([{ ...chat, current_node: 'c' }]);
    const { id } = entries.find(({ type }) => type === 'message');
    const conversation = new Conversation([entries[0], { type: 'erased', id: 'e', at: 1, ids: [id] }]);
    const added = JSON.stringify(importInto(conversation, [chat]));
    assert.doesNotMatch(added, /café|sorts twice/);
    assert.match(added, /750/);
  });
});
