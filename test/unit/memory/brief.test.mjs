import assert from 'node:assert/strict';
import fc from 'fast-check';
import { buildBrief } from '../../../src/core/handoff/brief.ts';
import { recapOf } from '../../../src/core/handoff/recap.ts';
import { recordedEvents } from '../../../src/core/handoff/events.ts';
import { History } from '../../support/history.mjs';
import { addFiller, recordTrim } from './trimming.mjs';

const GOAL = 'Build a CSV importer with no dependencies.';
const RULE = 'Never overwrite an existing row.';

function assertInOrder(text, pieces) {
  let from = 0;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    assert.ok(at >= 0, `"${piece}" is missing, or out of order, in:\n${text}`);
    from = at + piece.length;
  }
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

  it('holds the first goal and the rules, after a trim too', () => {
    history.exchange('Hi there!');
    history.exchange(GOAL);
    addFiller(history, 6);
    history.exchange(`Thanks. ${RULE}`);
    addFiller(history, 8, 2);
    recordTrim(history);
    assertInOrder(brief(), [GOAL, RULE]);
  });

  it('gives milestones and applied replies in their places, and calls no request done', () => {
    const message = history.exchange('Write a slug function.');
    history.add({ type: 'applied', message, where: 'src/slug.ts' });
    history.exchange('Fix the login redirect.');
    history.add({ type: 'milestone', kind: 'commit', label: 'Fix login' });
    assertInOrder(brief(), ['slug function', 'src/slug.ts', 'login redirect', 'Fix login']);
    assert.doesNotMatch(brief(), /done/i);
  });

  for (const [rule, later] of [
    ['Production must use Postgres.', 'For the unit tests, use SQLite instead of Postgres.'],
    ['Build a sync tool in Python.', 'Should we use Rust instead of Python?'],
    ['The server must listen on port 3000.', 'Use 4100 instead.'],
    ['The route must return 200.', 'I get 404 instead of 200.'],
    ['Use Jest for the tests.', 'Switch to Vitest.'],
    ['Dates must be day-first.', 'Dates are month-first now, sorry.'],
  ]) {
    it(`quotes "${rule}" and then "${later}", through two handoffs`, () => {
      for (const message of [rule, later]) history.exchange(message);
      assert.deepEqual(recapOf(history.conversation), { first: [rule], events: [], latest: [later] });
      addFiller(history, 30);
      assertInOrder(brief(), [rule, later]);
      history = handedOff(brief());
      history.exchange('What is a CRLF?');
      assertInOrder(brief(), [rule, later]);
    });
  }

  it('is made of verbatim pieces of what the user said, in order, and of recorded events', () => {
    const words = fc.constantFrom(
      ...'use must never instead of not Postgres SQLite 3000 4100 port fixed done it . ? ! : - 端口 🚀 `a.b`'.split(
        ' ',
      ),
      '\n',
    );
    const text = fc.array(words, { minLength: 1, maxLength: 40 }).map((each) => each.join(' '));
    const turn = fc.record({ said: text, reply: text, commit: fc.option(fc.nat()) });
    const property = fc.property(fc.array(turn, { minLength: 1, maxLength: 50 }), (turns) => {
      history = new History();
      history.exchange(GOAL);
      for (const { said, reply, commit } of turns) {
        history.exchange(said, `Reply: ${reply} Agreed, use Oracle.`);
        if (commit !== null) history.add({ type: 'milestone', kind: 'commit', label: `Change ${commit}` });
      }
      const events = recordedEvents(history.conversation, Infinity).map((each) => `[${each.text}]`);
      const lines = brief()
        .split('\n')
        .slice(1)
        .map((line) => line.slice('- '.length));
      assertInOrder(
        [GOAL, ...turns.map(({ said }) => said)].join('\0'),
        lines.filter((line) => !events.includes(line)),
      );
      assert.equal(lines[0], GOAL);
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  it('gives each rule its subject', () => {
    history.exchange(GOAL);
    history.exchange('Add a nightly export job. It must never run twice.');
    addFiller(history, 40);
    assertInOrder(brief(), ['nightly export job', 'never run twice']);
  });

  it('makes room for what the next conversation is for', () => {
    history.exchange(GOAL);
    addFiller(history, 30);
    history.exchange('Releases could perhaps go out from a deploy branch.');
    for (let at = 0; at < 150; at++) history.exchange(`Never touch lib${at}/generated.ts by hand.`);
    assert.doesNotMatch(brief(), /deploy branch/);
    assert.match(buildBrief(history.conversation, 'deploy the releases from a branch'), /deploy branch/);
  });

  it('holds nothing that was left out or asked alone', () => {
    const message = history.exchange('Never mention walrus.ts.', 'A walrus?');
    history.add({ type: 'applied', message, where: 'walrus.ts' });
    history.add({ type: 'leave-out', message, on: true });
    history.exchange(GOAL);
    history.exchange('Must a walrus swim?', 'Which walrus?', { alone: true });
    assert.doesNotMatch(brief(), /walrus/);
  });

  it('keeps the first goal and rules through a chain of handoffs, and stays short', () => {
    history.exchange(GOAL);
    history.exchange(RULE);
    const lengths = [];
    for (let link = 1; link <= 8; link++) {
      addFiller(history, 12, link);
      const text = brief();
      assertInOrder(text, [GOAL, RULE]);
      lengths.push(text.length);
      history = handedOff(text);
    }
    assert.ok(Math.max(...lengths) <= 5000, lengths.join());
  });

  it('hands on the lines of a brief when nothing was said', () => {
    history.exchange(GOAL);
    addFiller(history, 12);
    history.exchange(`${RULE} What must the header show?`);
    assertInOrder(buildBrief(handedOff(brief()).conversation), brief().split('\n').slice(1));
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
      assertInOrder(brief(), [GOAL, RULE, 'Deno']);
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
