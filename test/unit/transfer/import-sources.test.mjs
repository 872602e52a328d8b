// Every fixture tells the same chat. INJECTED marks text that nobody typed, and ABANDONED a replaced branch.
import assert from 'node:assert/strict';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { markdownExport } from '../../../src/core/export/markdown-export.ts';
import { IMPORT_OPTIONS, importFile, nextRequest, toolFixture } from '../../support/import-fuzz.mjs';

const TYPED = ['Why is the café 🐢 slow?', 'Cap the cache at 750.'];
const SECOND_AT = Date.UTC(2025, 2, 4, 10, 5);
const title = 'Slow menu';
const FIXTURES = {
  'claude-code.jsonl': { source: 'Claude Code', title, model: 'claude-sonnet-4-5' },
  'copilot-export.json': { source: 'Copilot Chat', model: 'gpt-4.1' },
  'copilot-session.json': { source: 'Copilot Chat', title, model: 'gpt-4.1' },
  'copilot-patches.jsonl': { source: 'Copilot Chat', title, model: 'gpt-4.1' },
  'claude-ai.json': { source: 'claude.ai', title, model: '' },
  'chatgpt.json': { source: 'ChatGPT', title, model: 'gpt-4o' },
  'cline.json': { source: 'Cline', model: 'claude-sonnet-4-5' },
  'roo.json': { source: 'Roo Code', model: 'qwen3-max' },
  'continue.json': { source: 'Continue', title, model: 'qwen3-max', at: IMPORT_OPTIONS.now },
  'codex.jsonl': { source: 'Codex', model: 'gpt-5-codex' },
  'aider.md': { source: 'aider', model: 'gpt-4o', at: new Date(2025, 2, 4, 10).getTime() },
  'specstory.md': { source: 'SpecStory', title, model: 'gpt-4o' },
  'cline-session.json': { source: 'Cline', model: 'qwen3-max' },
  'gemini.json': { source: 'Gemini CLI', title, model: 'gemini-2.5-pro' },
  'gemini.jsonl': { source: 'Gemini CLI', title, model: 'gemini-2.5-pro' },
  'copilot-cli.jsonl': { source: 'Copilot CLI', model: 'gpt-5-mini' },
  'cursor.jsonl': { source: 'Cursor', model: '' },
  'cursor.txt': { source: 'Cursor', model: '' },
  'cursor.md': { source: 'Cursor', title, model: '', at: IMPORT_OPTIONS.now },
  'opencode.md': { source: 'opencode', title, model: 'qwen3-max', at: new Date(2025, 2, 4, 10).getTime() },
};

const open = (file) => new Conversation(importFile(file).records[0].entries);
const resultsOf = ({ exchanges }) =>
  exchanges.flatMap(({ rounds }) => rounds.flatMap(({ results = [] }) => results));
const typedIn = ({ exchanges }) => exchanges.map(({ message }) => message.text);

for (const [name, { source, title = TYPED[0], model, at = SECOND_AT }] of Object.entries(FIXTURES)) {
  describe(`importing ${name}`, () => {
    const text = toolFixture(name);

    it('keeps what was typed and answered on the last branch, and nothing else', () => {
      const conversation = open(text);
      assert.deepEqual(typedIn(conversation), TYPED);
      assert.equal(replyText(conversation.exchanges[0]).split('It sorts twice.').length, 2);
      assert.match(replyText(conversation.exchanges[1]), /The cache is capped\.$/);
      assert.doesNotMatch(JSON.stringify(conversation.entries), /INJECTED|ABANDONED/);
    });

    it('keeps the tool, title, time and model', () => {
      const { records, conversations } = importFile(text);
      const conversation = new Conversation(records[0].entries);
      assert.deepEqual(conversations, [{ id: records[0].id, source, title, at, typed: 2 }]);
      assert.equal(conversation.imported, records[0].entries[0]);
      assert.equal(conversation.imported.at, IMPORT_OPTIONS.now);
      assert.equal(conversation.title, title);
      assert.equal(conversation.exchanges[0].rounds[0].start.model, model);
    });

    it('gives a valid next request, with paired tool calls and without thinking', () => {
      const blocks = nextRequest(open(text)).messages.flatMap(({ content }) => content);
      assert.doesNotMatch(JSON.stringify(blocks), /Look first/);
      for (const { id } of blocks.filter(({ type }) => type === 'tool_use'))
        assert.match(id, /^[\w-]{1,40}$/);
      const result = blocks.find(({ type }) => type === 'tool_result');
      if (source !== 'aider' && source !== 'Cursor')
        assert.deepEqual([result.content, result.is_error], ['sort(); sort();', undefined]);
    });

    it('reads the same with a byte order mark, CRLF or UTF-16', () => {
      const crlf = text.replaceAll('\n', '\r\n');
      const utf16 = (form) => Buffer.from(form, 'utf16le');
      for (const form of [`\ufeff${text}`, crlf, utf16(`\ufeff${crlf}`), utf16(`\ufeff${text}`).swap16()]) {
        assert.deepEqual(importFile(form), importFile(text));
      }
    });

    if (!name.includes('.json')) return;

    it('counts the record that it does not know', () => {
      assert.ok(importFile(text).changes.includes('Skipped 1 unknown record ("hologram").'));
    });

    if (name.endsWith('.json')) {
      it('names the tool and the cause when the file is cut short', () => {
        const { problem } = importFile(text.slice(0, -40));
        assert.ok(problem.startsWith(`This seems to be from ${source}. The file is cut short`), problem);
      });
    } else {
      it('skips a line that was cut anywhere, and reads on', () => {
        const [first, ...rest] = text.split('\n');
        for (let length = 1; length < rest[0].length; length += 7) {
          const { records, changes } = importFile([first, rest[0].slice(0, length), ...rest].join('\n'));
          assert.deepEqual(records, importFile(text).records);
          assert.ok(changes.includes('Skipped 1 damaged line (line 2).'), changes.join());
        }
      });
    }
  });
}

describe("importing another tool's chat", () => {
  it('pairs Claude Code results that come out of order, and keeps a failure', () => {
    assert.deepEqual(
      resultsOf(open(toolFixture('claude-code.jsonl'))).map(({ text, isError }) => [text, isError]),
      [
        ['sort(); sort();', undefined],
        ['no such table', true],
      ],
    );
  });

  it("keeps Claude Code's tags where a person wrote about them, and a message typed during a reply", () => {
    const content = 'What is <system-reminder>this</system-reminder> for?';
    const records = [
      { type: 'user', uuid: 'a', parentUuid: null, message: { content } },
      {
        type: 'attachment',
        uuid: 'b',
        parentUuid: 'a',
        attachment: { type: 'queued_command', prompt: 'Be brief.' },
      },
    ];
    assert.deepEqual(typedIn(open(records.map((each) => JSON.stringify(each)).join('\n'))), [
      content,
      'Be brief.',
    ]);
  });

  it('makes one message of a long Cline task, and marks no good call failed', () => {
    const [task, , , call, result] = JSON.parse(toolFixture('cline.json'));
    const conversation = open([task, ...Array(46).fill([call, result]).flat()]);
    assert.deepEqual(typedIn(conversation), [TYPED[0]]);
    assert.equal(resultsOf(conversation).filter(({ isError }) => !isError).length, 46);
  });

  it('pairs a Cline result whose header gives the tool another name', () => {
    const text = toolFixture('cline.json');
    assert.deepEqual(resultsOf(open(text.replaceAll('[read_file', '[file'))), resultsOf(open(text)));
  });

  it('gives a call that Cline did not run its own failed result', () => {
    const [task, , , call, result] = JSON.parse(toolFixture('cline.json'));
    call.content.push({ ...call.content[0], id: 'second' });
    result.content.splice(1, 0, { type: 'text', text: 'Tool [read_file] was not executed.' });
    const [first, second] = resultsOf(open([task, call, result]));
    assert.doesNotMatch(first.text, /not executed/);
    assert.deepEqual([second.text, second.isError], ['Tool [read_file] was not executed.', true]);
  });

  it('leaves a plain list that uses a task tag a plain list', () => {
    const content = '<task>\nSort it.\n</task>';
    const conversation = open([{ role: 'user', content }]);
    assert.deepEqual([conversation.imported, typedIn(conversation)], [undefined, [content]]);
  });

  it("keeps Copilot's names in their sentence, and leaves no empty fence around an edit", () => {
    const { exchanges } = open(toolFixture('copilot-export.json'));
    assert.deepEqual(exchanges.map(replyText), ['See `menu.ts`. It sorts twice.', 'The cache is capped.']);
    assert.equal(exchanges[1].rounds[0].results[0].text, 'const cap = 750;');
  });

  it('lets no patch reach outside the session', () => {
    const patches = [
      ['__proto__', 'polluted'],
      ['constructor', 'prototype', 'polluted'],
      ['requests', 4e9],
    ];
    const log =
      toolFixture('copilot-patches.jsonl') +
      patches.map((k) => JSON.stringify({ kind: 1, k, v: 1 })).join('\n');
    assert.match(importFile(log).changes[0], /^Skipped 4 unknown records/);
    assert.equal({}.polluted, undefined);
  });

  it('keeps attached text', () => {
    for (const name of ['claude-ai.json', 'continue.json']) {
      const { attachments } = open(toolFixture(name)).exchanges[0].message;
      assert.deepEqual(attachments, [{ kind: 'text', name: 'menu.ts', text: 'sort()' }]);
    }
  });

  it('reads strings, escapes and characters that straddle the chunks of a long file', () => {
    const text = 'é🐢\\"\n\u0001x'.repeat(40_000);
    for (let shift = 0; shift < 19; shift++) {
      const chat = [{ name: 'x'.repeat(shift), chat_messages: [{ sender: 'human', text }] }];
      assert.ok(typedIn(open(chat))[0] === text);
    }
  });

  it("says what Cairn's Markdown export is, and what to use", () => {
    const { records } = importFile(toolFixture('aider.md'));
    const markdown = [...markdownExport(records, { formatTime: String })].join('');
    for (const file of [
      markdown,
      `\ufeff${markdown.replaceAll('\n', '\r\n')}`,
      markdown + toolFixture('aider.md'),
    ]) {
      assert.match(importFile(file).problem, /Cairn's Markdown export.*choose JSON/);
    }
  });

  it("names the file to choose in place of a tool's other files", () => {
    const prompts = [{ sessionId: 's', messageId: 0, type: 'user', message: 'Hi' }];
    for (const [file, advice] of [
      ['\n ▐▛███▜▌   Claude Code v2.1.7\n\n> Hi', /Claude Code's text export.*\.jsonl in/],
      ['╭───╮\n│ ✻ Welcome to Claude Code! │', /Claude Code's text export/],
      ['**User:**\n\n<task>\nHi\n</task>', /Cline.*api_conversation_history\.json/],
      [[{ ts: 1, type: 'say', say: 'text', text: 'Hi' }], /Cline.*api_conversation_history\.json/],
      [JSON.stringify(prompts, null, 2), /Gemini CLI.*"chats"/],
    ]) {
      assert.match(importFile(file).problem, advice);
    }
  });

  it('names a Copilot chat that a prompt file began after its command', () => {
    const text = 'Follow instructions in [review.prompt.md](file:///a/review.prompt.md).\nthe menu';
    assert.equal(
      importFile({ requests: [{ message: { text } }] }).conversations[0].title,
      '/review the menu',
    );
  });

  it('keeps the names and the order of a list of conversations', () => {
    const names = ['C', 'A', 'B'];
    const { conversations } = importFile(
      names.map((name) => ({ name, messages: [{ role: 'user', content: `Hi ${name}` }] })),
    );
    const byTime = conversations.toReversed().sort((a, b) => a.at - b.at);
    assert.deepEqual(
      byTime.map((each) => each.title),
      names,
    );
  });

  it("reads both of opencode's forms of a call, with fences in the output", () => {
    const text = toolFixture('opencode.md').replace('sort(); sort();', '```ts\nsort()\n```\nend');
    const early = text.replace('**Tool: read**', '```\nTool: read').replace('end\n```', '$&\n```');
    for (const file of [text, early])
      assert.deepEqual(
        resultsOf(open(file)).map((each) => each.text),
        ['```ts\nsort()\n```\nend'],
      );
  });

  it('says which formats it reads when given other text', () => {
    assert.match(importFile('<html></html>').problem, /not JSON.*Claude Code.*aider/);
  });
});

describe("other tools' replies and messages", () => {
  const textsOf = (file) => open(file).exchanges[0].rounds[0].end.blocks.map(({ text }) => text);
  const claudeAi = (...messages) => [{ uuid: 'c', chat_messages: messages }];

  it('begins a paragraph for each text of a reply, but not in a sentence that a citation cut', () => {
    const reply = (...texts) =>
      claudeAi(
        { sender: 'human', text: 'Why?' },
        { sender: 'assistant', content: texts.map((text) => ({ type: 'text', text })) },
      );
    assert.deepEqual(textsOf(reply('```\nsort()\n```', '## Done')), ['```\nsort()\n```\n\n## Done']);
    assert.deepEqual(textsOf(reply('They say ', 'it sorts', '. Twice.')), ['They say it sorts. Twice.']);
  });

  it('keeps a claude.ai message that is only a picture apart from the exchange before it', () => {
    const { exchanges } = open(
      claudeAi(
        { sender: 'human', text: 'Hello' },
        { sender: 'assistant', text: 'Hi.' },
        { sender: 'human', text: '', files: [{ file_name: 'menu.png' }] },
        { sender: 'assistant', text: 'A menu.' },
      ),
    );
    assert.deepEqual(
      exchanges.map((each) => [each.message.text, replyText(each)]),
      [
        ['Hello', 'Hi.'],
        ['[File: menu.png]', 'A menu.'],
      ],
    );
  });

  it('tells an early Roo Code task from a Cline task by its mode', () => {
    const sourceOf = (mode) => {
      const text = `<task>\nHi\n</task>\n<environment_details>\n# Current Mode\n${mode}\n</environment_details>`;
      return importFile([{ role: 'user', content: [{ type: 'text', text }] }]).conversations[0].source;
    };
    assert.deepEqual([sourceOf('code'), sourceOf('ACT MODE')], ['Roo Code', 'Cline']);
  });
});
