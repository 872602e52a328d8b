import assert from 'node:assert/strict';
import { buildBrief } from '../../../src/core/handoff/brief.ts';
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

  it('keeps the first goal and rules through a chain of handoffs, and does not grow', () => {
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
    assert.ok(lengths[7] < lengths[1] * 1.5, lengths.join());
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
