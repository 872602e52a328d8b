import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeWalk, minutesFor } from './walk.mjs';

test('a climb adds time', () => {
  assert.equal(minutesFor({ km: 5, ascent: 300 }), 90);
});

test('legs add up', () => {
  assert.equal(describeWalk([{ km: 5, ascent: 300 }, { km: 2.5 }]), '2 h 0 min');
});
