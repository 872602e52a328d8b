import assert from 'node:assert/strict';
import { buildBrief } from '../../../src/core/handoff/brief.ts';
import { tracesOf, withoutTraces } from '../../../src/core/handoff/brief-redaction.ts';
import { History } from '../../support/history.mjs';
import { addFiller, recordTrim } from './trimming.mjs';

const GOAL = 'Build a CSV importer with no dependencies.';
const RULE = 'Never overwrite an existing row.';

function section(brief, heading) {
  return brief.split(/^## /m).find((text) => text.startsWith(heading)) ?? '';
}

function handedOff(text) {
  const history = new History();
  history.add({ type: 'handoff', text, from: 'earlier' });
  return history;
}

describe('the brief that Cairn writes', () => {
  let history;
  const brief = () => buildBrief(history.conversation);
  beforeEach(() => {
    history = new History();
  });

  it('is never blank', () => {
    assert.match(brief(), /\w/);
  });

  it('holds the first goal, the rules and the decisions, after a trim too', () => {
    history.exchange('Hi there!');
    history.exchange(GOAL);
    addFiller(history, 6);
    history.exchange(`Thanks. ${RULE}`, 'We decided to stream the rows through src/rows.ts.');
    addFiller(history, 8, 2);
    recordTrim(history);
    assert.ok(section(brief(), 'Goal').includes(GOAL));
    assert.ok(section(brief(), 'Rules').includes(RULE));
    assert.match(section(brief(), 'Decisions'), /stream the rows/);
  });

  it('lists a new problem as open, and the solved one as done', () => {
    history.exchange('The login button does nothing.', 'Bind the handler.');
    history.exchange('That fixed it. Now the header is misaligned.', 'Is it a flex box?');
    assert.match(section(brief(), 'Open'), /header is misaligned[^]*flex box\?/);
    assert.doesNotMatch(section(brief(), 'Open'), /login|fixed/);
    assert.match(section(brief(), 'Done'), /login button/);
  });

  it('lists milestones and applied replies as done, with their files', () => {
    const attachments = [{ kind: 'text', name: 'src/page.ts:10-24', text: 'let a;' }];
    const message = history.exchange('Write a slug function.', 'We decided on ASCII.', { attachments });
    history.add({ type: 'applied', message, where: 'src/slug.ts' });
    history.exchange('Fix the login redirect.');
    history.add({ type: 'milestone', kind: 'commit', label: 'Fix login' });
    assert.match(section(brief(), 'Done'), /src\/slug\.ts: Write a slug function\.\n.*Fix login/);
    assert.equal(section(brief(), 'Open'), '');
    assert.equal(section(brief(), 'Files'), 'Files\n- src/slug.ts\n- src/page.ts');
    assert.doesNotMatch(brief(), /ASCII/);
  });

  /** What was said, what the brief must hold, and what it must not. */
  const CORRECTIONS = [
    [['The server must listen on port 3000.', 'use 4100 instead'], /must listen on port 4100/, /3000/],
    [
      ['The server must listen on port 3000.', 'Port 3000 is taken. Use 4100 instead.'],
      /port 4100/,
      /3000|taken/,
    ],
    [
      ['It must listen on port 3000.', 'Actually, make it 4100.', 'Change the port to 5200.'],
      /port 5200/,
      /3000|4100/,
    ],
    [
      ['The timeout must be 30 seconds. Never retry more than 3 times.', 'Make the timeout 45 instead.'],
      /45 seconds[^]*3 times|3 times[^]*45 seconds/,
      /30/,
    ],
    [
      ['Always write the result to out.csv.', 'Write it to rows.csv instead of out.csv.'],
      /result to rows\.csv/,
      /out\.csv/,
    ],
    [
      ['We must use Postgres for storage.', "Let's use SQLite instead."],
      /use SQLite for storage/,
      /Postgres/,
    ],
    [['The timeout must be 30 seconds.', 'Change the timeout to 2 minutes.'], /be 2 minutes\./, /30|seconds/],
    [['The timeout must be 30s.', 'Change the timeout to 2 minutes.'], /be 2 minutes\./, /30/],
    [['The upload limit must be 500 KB.', 'Raise the limit to 2MB.'], /be 2MB\./, /500|KB/],
    [['The timeout must be 30s.', 'Make the timeout 45 instead.'], /be 45s\./, /30/],
    [['It must listen on port 3000.', 'Use 4100 instead.', 'Go back to 3000.'], /port 3000/, /4100/],
    [['Always indent with tabs.', 'Use spaces, not tabs.'], /indent with spaces/, /tabs/],
    [
      ['The port must be 3000. The delay must be 3000 ms.', 'Use port 4100 instead of 3000.'],
      /3000 ms/,
      /4100 ms|port must be 3000/,
    ],
    [['The route must return 200.', 'I get 404 instead of 200.'], /must return 200/, /must return 404/],
    [['It must run on Linux.', 'Use Redis instead.'], /run on Linux/, /run on Redis/],
    [
      ['The port must be 3000. The limit must be 5000.', 'Thanks.', 'Use 4100 instead.'],
      /3000[^]*5000/,
      /be 4100/,
    ],
  ];
  for (const [messages, holds, lacks] of CORRECTIONS) {
    it(`gives the value that holds after "${messages.join(' ')}"`, () => {
      history.exchange(GOAL);
      for (const message of messages)
        history.exchange(
          message,
          `We decided on this: ${message}`.replace(/ instead.*|, not.*| is taken.*/, '.'),
        );
      assert.match(brief(), holds);
      assert.doesNotMatch(brief(), lacks);
    });
  }

  for (const [rule, change] of [
    ['Use Jest for the tests.', 'Switch to Vitest.'],
    ['Dates must be day-first.', 'Forget that, dates should be ISO 8601.'],
  ]) {
    it(`does not give "${rule}" alone after "${change}"`, () => {
      for (const message of [GOAL, rule, change, 'What is a BOM?']) history.exchange(message);
      history = handedOff(brief());
      history.exchange('What is a CRLF?');
      assert.match(section(brief(), 'Rules'), new RegExp(`${rule}[^]*${change}`));
    });
  }

  it('corrects the goal, and the rules of an earlier brief', () => {
    history.exchange('Build a proxy. It must listen on port 3000.');
    const inherited = handedOff(brief());
    for (const each of [history, inherited]) {
      each.exchange('Use 4100 instead.');
      assert.match(section(buildBrief(each.conversation), 'Goal'), /port 4100/);
      assert.doesNotMatch(buildBrief(each.conversation), /3000/);
    }
  });

  it('loses a corrected rule with the message that gave it', () => {
    history.exchange(GOAL);
    const rule = history.exchange('The server must listen on port 3000.');
    history.exchange('Use 4100 instead.');
    assert.doesNotMatch(withoutTraces(brief(), tracesOf(history.conversation, [rule])), /must listen/);
  });

  it('loses a line with a number that only the deleted message had, in any wording', () => {
    history.exchange('The server listens on 4100.');
    const erased = history.exchange('On port 4100, my locker is 5582. 密码是731。');
    const kept = ['- Port: 4100.', '- Order 155820 is late.'];
    const written = [...kept, '- Gym locker: 5582.', '- PIN 731'].join('\n');
    assert.equal(withoutTraces(written, tracesOf(history.conversation, [erased])), kept.join('\n'));
  });

  it('gives each rule its subject', () => {
    history.exchange(GOAL);
    history.exchange('Add a nightly export job. It must never run twice.');
    history.exchange('It must finish by six.');
    assert.match(section(brief(), 'Rules'), /export job.*never run twice.*\n.*export job.*finish by six/);
  });

  for (const request of [
    'Add a --verbose flag and write a README section on usage.',
    'I need two things:\n1. a --verbose flag\n2. a README section on usage',
    'Add a --verbose flag. The README section on usage needs an update too.',
    'Can you add a --verbose flag? Also, please write a README section on usage.',
  ]) {
    it(`keeps open what nothing shows to be done of ${JSON.stringify(request)}`, () => {
      history.exchange(GOAL);
      history.exchange(request, 'Here is the verbose flag. The README section is next.');
      history.add({ type: 'milestone', kind: 'commit', label: 'Fix typo in README section' });
      assert.match(section(brief(), 'Open'), /verbose[^]*README|README[^]*verbose/);
      history.exchange('That worked.');
      history.exchange('What is a BOM?');
      history = handedOff(brief());
      history.exchange('Thanks!');
      assert.match(section(brief(), 'Open'), /README section/);
      assert.doesNotMatch(section(brief(), 'Open'), /verbose/);
      history.add({ type: 'milestone', kind: 'commit', label: 'Describe usage in the README' });
      assert.doesNotMatch(section(brief(), 'Open'), /README/);
    });
  }

  it("follows the model's tags in another language", () => {
    history.exchange('Felder in Anführungszeichen werden falsch getrennt.', 'Nimm einen Automaten.');
    history.exchange(
      'Jetzt klappt es! Bau noch einen Fortschrittsbalken ein.',
      'Gern.\n<cairn>done: Felder werden gelesen</cairn>',
    );
    assert.match(section(brief(), 'Done'), /Felder werden gelesen/);
    assert.match(section(brief(), 'Open'), /^Open\n.*Fortschrittsbalken ein\.\s*$/);
  });

  it('makes room for what the next conversation is for', () => {
    history.exchange(GOAL);
    history.exchange('Thanks.', 'Releases could perhaps go out from a deploy branch.');
    addFiller(history, 12);
    assert.doesNotMatch(brief(), /deploy branch/);
    assert.match(buildBrief(history.conversation, 'deploy the releases'), /deploy branch/);
  });

  it('says what was tried when the same failure keeps coming', () => {
    history.exchange('The build fails with ENOSPC.', 'I see. Try clearing the cache.');
    history.exchange('I get the same error.', 'Sorry. Increase the watcher limit.');
    history.exchange('Still the same error.', 'Hm.');
    assert.match(section(brief(), 'Tried'), /clearing the cache[^]*watcher limit/);
    assert.match(section(brief(), 'Open'), /ENOSPC/);
  });

  it('holds nothing that was left out or asked alone', () => {
    const message = history.exchange('Never mention walrus.ts.', 'A walrus?');
    history.add({ type: 'applied', message, where: 'walrus.ts' });
    history.add({ type: 'leave-out', message, on: true });
    history.exchange(GOAL);
    history.exchange('Must a walrus swim?', 'Which walrus?', { alone: true });
    assert.doesNotMatch(brief(), /walrus/);
  });

  it('keeps the first goal and rules through a chain of handoffs, and stops growing', () => {
    history.exchange(GOAL);
    history.exchange(RULE);
    const lengths = [];
    for (let link = 1; link <= 8; link++) {
      addFiller(history, 12, link);
      const text = brief();
      assert.ok(section(text, 'Goal').includes(GOAL) && section(text, 'Rules').includes(RULE));
      lengths.push(text.length);
      history = handedOff(text);
    }
    assert.ok(lengths[7] < lengths[4] * 1.1, lengths.join());
  });

  it('hands on a brief unchanged when nothing was said', () => {
    history.exchange(GOAL);
    addFiller(history, 12);
    history.exchange(`${RULE} What must the header show?`);
    assert.equal(buildBrief(handedOff(brief()).conversation), brief());
  });

  it('reads a brief that a model wrote or the user edited', () => {
    const texts = [
      `# Handoff\n\n**Goal:** ${GOAL}\n\n**Requirements**\n1. ${RULE}\n\n**Next steps**\n- Quoting\n\nWe use Deno.`,
      `Goal: ${GOAL}\nRules: ${RULE}\nStack: Deno`,
      `${GOAL}\n${RULE}\nWe use Deno.`,
    ];
    for (const text of texts) {
      history = handedOff(text);
      history.exchange('How do I parse the dates in that column?');
      assert.ok(section(brief(), 'Goal').includes(GOAL) && section(brief(), 'Rules').includes(RULE), brief());
      assert.match(brief(), /Deno/);
      assert.equal(section(brief(), 'Open').includes('Quoting'), text.includes('Quoting'));
    }
  });

  it('stays short and well-formed, however much was said', () => {
    const rules = (from) =>
      Array.from({ length: 3000 }, (_, at) => `Never touch a${from + at}/b.ts 🚀.`).join(' ');
    history = handedOff(`${GOAL}\n${RULE}\n${rules(0)}\n${'🚀'.repeat(100_000)}`);
    history.exchange(rules(5000), rules(9000));
    history.exchange(`a${'🚀'.repeat(100_000)}`);
    const text = brief();
    assert.ok(text.length <= 5000 && !text.includes('\ufffd') && text.includes(RULE), text);
  });
});
