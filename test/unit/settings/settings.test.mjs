import assert from 'node:assert/strict';
import { isLoopback, normaliseAddress } from '../../../src/core/server-address.ts';
import { checkSettings, DEFAULT_SETTINGS } from '../../../src/core/settings.ts';

describe('a setting', () => {
  const wrong = {
    baseUrl: ['ftp://example.com', 'nonsense', 7],
    model: ['', ' ', null],
    effort: ['extreme'],
    maxOutputTokens: [0, 1.5, '100'],
    instructions: [['a']],
    cache: [true],
    'context.maxTokens': [1999, Infinity],
    'context.trimTo': [0, 1, 80],
    'context.maxMessages': [-1],
    'restart.signals': [true, [], { commit: 'no' }, { comit: false }],
    'history.persist': ['false'],
    'history.folder': [7],
    'history.keepDays': [-1, 0.01],
  };
  for (const [name, values] of Object.entries(wrong)) {
    it(`${name} falls back to its default, with one message that names it`, () => {
      for (const value of values) {
        const { settings, problems } = checkSettings((each) => (each === name ? value : undefined));
        assert.deepEqual(settings, DEFAULT_SETTINGS);
        assert.deepEqual(
          problems.map((problem) => problem.split(' ')[0]),
          [`cairn.${name}`],
        );
      }
    });
  }

  it('leaves the signals on that it does not name', () => {
    const { settings } = checkSettings((name) =>
      name === 'restart.signals' ? { commit: false } : undefined,
    );
    assert.deepEqual(settings['restart.signals'], {
      commit: false,
      tests: true,
      branch: true,
      confirmed: true,
      stuck: true,
      topic: true,
    });
  });
});

describe("a server's address", () => {
  it('is taken as people type it', () => {
    const typed = [
      ' http://localhost:8080 ',
      'http://localhost:8080/',
      'http://localhost:8080/v1',
      'HTTP://LOCALHOST:8080/v1/',
      'localhost:8080',
      'http://localhost:8080/v1/messages',
    ];
    assert.deepEqual(new Set(typed.map(normaliseAddress)), new Set(['http://localhost:8080']));
    assert.equal(normaliseAddress('gateway.example.com/claude/v1'), 'https://gateway.example.com/claude');
  });

  it('is refused if it holds credentials or a query', () => {
    assert.deepEqual(['https://me:pw@example.com', 'https://example.com/?key=1'].map(normaliseAddress), [
      undefined,
      undefined,
    ]);
  });

  it('is loopback only if its host is', () => {
    const addresses = [
      'http://localhost:1',
      'http://127.0.0.2',
      'http://[::1]:1',
      'http://localhost.example.com',
      'http://127.0.0.1.example.com',
    ];
    assert.deepEqual(addresses.map(isLoopback), [true, true, true, false, false]);
  });
});
