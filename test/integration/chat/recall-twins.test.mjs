import assert from 'node:assert/strict';
import { asksAgain, CONVERSATIONS, TWO_HANDOFFS_BACK } from '../../eval/conversations.mjs';
import { ask, handOff, markToolsRefused, playPast } from '../../eval/play.mjs';
import { chatScene, turnsOf } from '../../support/chat-scene.mjs';

describe("the evaluation's conversations", () => {
  const scene = chatScene();
  const { trim, handoff, ...unbroken } = CONVERSATIONS;
  const sentText = () => JSON.stringify([scene.sent.system, scene.sent.messages]);

  async function afterPastOf(conversation) {
    const window = await scene.open({ settings: conversation.settings });
    await playPast(window, scene.api, conversation);
    return window;
  }

  async function assertFactsAreSent(window, { question, facts }) {
    await ask(window, question);
    assert.ok(turnsOf(scene.sent).at(-1)[1].endsWith(question));
    for (const fact of facts) assert.ok(sentText().includes(fact), `"${fact}" was not sent.`);
  }

  for (const conversation of Object.values(unbroken)) {
    it(`sends what is needed for ${conversation.title}, and no turn when asked without history`, async () => {
      const window = await afterPastOf(conversation);
      await assertFactsAreSent(window, conversation);
      assert.deepEqual(
        turnsOf(scene.sent).map(([, text]) => text),
        [...conversation.past.flat(), conversation.question],
      );
      await ask(window, conversation.question, { alone: true });
      assert.deepEqual(turnsOf(scene.sent), [['user', conversation.question]]);
    });
  }

  it('sends the stack after its turn has been trimmed', async () => {
    const window = await afterPastOf(trim);
    await assertFactsAreSent(window, trim);
    assert.equal(window.conversation.trim.cause, 'budget');
    assert.ok(turnsOf(scene.sent).every(([, text]) => !trim.past.flat().includes(text)));
  });

  it('shows the stack to the model that writes a handoff, and then sends its brief and no old turn', async () => {
    const window = await afterPastOf(handoff);
    const brief = `## Goal\nPlotwise, on ${handoff.facts[0]}.`;
    scene.api.script(brief);
    assert.deepEqual(await handOff(window), { brief, fallbackReason: undefined });
    assert.ok(sentText().includes(handoff.facts[0]));
    await assertFactsAreSent(window, handoff);
    assert.equal(scene.sent.messages.length, 1);
    const lookedUp = window.exchanges[0].recalled?.result ?? '';
    assert.deepEqual(
      handoff.past.flat().filter((text) => sentText().includes(text) && !lookedUp.includes(text)),
      [],
    );
  });

  it('sends the stack after a handoff that Cairn had to write itself', async () => {
    const window = await afterPastOf(handoff);
    scene.api.script({ status: 529 });
    assert.match((await handOff(window)).fallbackReason, /overloaded/i);
    await assertFactsAreSent(window, handoff);
    assert.equal(scene.sent.messages.length, 1);
  });

  for (const [scope, isSent] of [
    ['trail', true],
    ['conversation', false],
  ]) {
    it(`sends ${isSent ? 'a' : 'no'} fact from two handoffs back with the scope at ${scope}`, async () => {
      const { job } = TWO_HANDOFFS_BACK;
      const window = await afterPastOf(job);
      await window.change({ 'memory.scope': scope });
      markToolsRefused(window);
      await ask(window, job.question);
      assert.equal(sentText().includes(job.facts[0]), isSent);
    });
  }

  it('does not take a failed request for an answer', async () => {
    const window = await scene.open();
    scene.api.script({ status: 401 });
    await assert.rejects(ask(window, 'Anyone there?'), /key/);
  });
});

describe("the evaluation's judges", () => {
  /** A right answer, and one that asks for what was told. */
  const ANSWERS = {
    name: ['You are Ingrid. Anything else?', 'I do not know. What is your name?'],
    stack: ['SvelteKit, FastAPI and MariaDB.', 'SvelteKit, I think. Please tell me the rest of your stack.'],
    list: ['For password reset, send a link.', 'Which features do you mean?'],
    pronoun: ['Her father is Mors Kajak.', 'Who are you referring to?'],
    decision: ['Argon2id takes any length, so allow long ones.', 'How do you hash them?'],
    role: ['First, who signs off the budget?', 'What do you want to implement? In which language?'],
    promise: ['# Release checklist\n- Sign the bundle', 'Which platform is the checklist for?'],
  };

  for (const [name, [right, forgetful]] of Object.entries(ANSWERS)) {
    const conversation = CONVERSATIONS[name];
    it(`tell recalling from asking again, for ${conversation.title}`, () => {
      const verdictOn = (answer) => [conversation.isRight(answer), asksAgain(conversation, answer)];
      assert.deepEqual(verdictOn(right), [true, false]);
      assert.deepEqual(verdictOn(forgetful), [false, true]);
    });
  }
});
