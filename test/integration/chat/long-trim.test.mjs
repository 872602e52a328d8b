import assert from 'node:assert/strict';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { chatScene, filler } from '../../support/chat-scene.mjs';
import { importFile } from '../../support/import-fuzz.mjs';
import { inProcessWorker } from '../../support/jobs.mjs';

const RULE = 'We must never deploy on Fridays.';

describe('the trim of a long conversation', () => {
  const scene = chatScene();

  async function sendAfterImport(isWorkerDead) {
    const history = inProcessWorker().job('history');
    const asked = [];
    const job = (question, options) => {
      asked.push(question.name);
      return isWorkerDead ? Promise.reject(new Error('It ended.')) : history(question, options);
    };
    const window = await scene.open({
      worker: { job: () => job },
      folder: scene.makeFolder(`dead-${isWorkerDead}`),
      settings: { 'context.maxTokens': 8000 },
    });
    const turns = Array.from({ length: 200 }, (_, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      content: at === 0 ? RULE : filler(1500, at),
    }));
    await importRecords(window.chat, window.view, importFile(turns).records, new AbortController().signal);
    await window.drawn();
    assert.ok(window.status.meter.tokens < 8000);
    await window.say('Zebras?');
    assert.ok(asked.includes('trim'));
    return scene.sent.messages;
  }

  it('is chosen in the worker, and is the same when the worker has died', async () => {
    const sent = await sendAfterImport(false);
    assert.ok(scene.sentText.includes(RULE) && scene.api.requests.at(-1).inputTokens <= 8000);
    assert.deepEqual(await sendAfterImport(true), sent);
  });
});
