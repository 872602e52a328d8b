import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { blocksOf, chatScene, filler } from '../../support/chat-scene.mjs';

describe('a tool call in a request that is just under its budget', () => {
  const scene = chatScene();

  for (const thinking of [false, 'Let me read it.']) {
    it(`gets its whole result, since older turns are trimmed, ${thinking ? 'with' : 'without'} thinking`, async () => {
      fs.writeFileSync(
        path.join(scene.folder, 'a.txt'),
        `${filler(3000).replaceAll('. ', '.\n')}\nThe last line`,
      );
      const window = await scene.open({ settings: { 'context.maxTokens': 12_000 } });
      for (let seed = 0; window.status.meter.tokens < 11_300; seed++) await window.say(filler(500, seed));
      assert.equal(window.conversation.trim, undefined);
      const answer = ({ messages }) =>
        messages.at(-1).content[0].type === 'tool_result'
          ? 'Read.'
          : { thinking, tools: [{ name: 'read_file', input: { path: 'a.txt' } }] };
      scene.api.script(answer, answer, answer);
      await window.say('Read a.txt');
      assert.match(blocksOf(scene.sent, 'tool_result').at(-1).content, /The last line$/);
      assert.equal(window.replies.at(-1), 'Read.');
      assert.ok(
        scene.api.requests.every(
          ({ usage }) =>
            usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens <= 12_000,
        ),
      );
    });
  }
});
