import assert from 'node:assert/strict';
import { entryForEvent } from '../../../src/core/advice/milestones/events.ts';
import { resultOfCommand, resultOfTask } from '../../../src/core/advice/milestones/test-run.ts';
import { History } from '../../support/history.mjs';

const run = (commandLine, exitCode = 0, folder = '') => resultOfCommand({ commandLine, exitCode, folder });

describe('a terminal command', () => {
  it('is known to run tests under many runners', () => {
    const commands = [
      'npm test',
      'npm run test:unit',
      'pnpm --filter api test',
      'yarn test',
      'bun test',
      'pytest tests/a.py',
      'cargo test',
      'cargo nextest run',
      'go test ./...',
      'dotnet test',
      'mvn clean test',
      'gradlew :app:test',
      'make check',
      'node --test',
      'rspec',
      'phpunit',
      'ctest',
      'deno test',
      'mix test',
      'vitest run',
      'playwright test',
      'tox',
    ];
    assert.deepEqual(
      commands.map((command) => run(command)?.tests),
      commands,
    );
  });

  it('has one name however it is typed', () => {
    const spellings = {
      'npm test': [
        'npm t',
        'npm run test',
        ' CI=1 npm  test',
        'clear; npm test',
        'npm test > out.txt 2>&1',
        'npm.cmd test',
        'npm run build && npm test',
        'time npm test # again',
        'timeout 60 npm test',
      ],
      pytest: [
        'python3 -m pytest -q',
        'uv run pytest -x',
        '.venv/bin/pytest -vv',
        'source .venv/bin/activate && pytest',
        'docker compose exec web pytest',
      ],
      jest: ['npx jest', 'yarn jest', './node_modules/.bin/jest --verbose', 'pnpm exec jest'],
      'manage.py test': ['python manage.py test', './manage.py test'],
    };
    for (const [name, commands] of Object.entries(spellings)) {
      for (const command of commands) assert.equal(run(command)?.tests, name, command);
    }
  });

  it('is named for its folder', () => {
    assert.equal(run('cd packages/a && npm test').tests, 'npm test (in packages/a)');
    assert.equal(run('cd ../a && npm test', 0, 'packages/b').tests, run('npm test', 0, 'packages/a').tests);
  });

  it('leaves secrets out of its name', () => {
    for (const command of [
      'KEY="a hunter2" npm test',
      'env A=hunter2 pytest',
      'export A=hunter2 && pytest',
      'pytest --api-key hunter2',
      'mvn test -Ddb.password=hunter2',
      'make test TOKEN="a hunter2"',
      'pytest --db=postgres://me:hunter2@localhost/db',
    ]) {
      assert.doesNotMatch(run(command).tests, /hunter2/);
    }
  });

  it('says nothing if it is not a test run', () => {
    const commands = [
      '',
      'ls test',
      'test -f a',
      'echo npm test',
      'git commit -m "x && npm test"',
      'npm install jest',
      'pip install pytest',
      'npm run build',
      'npm run test:watch',
      'npm run build:test',
      'cargo build',
      'pytest --version',
      'cargo test --no-run',
      'gradle build -x test',
      'cat pytest.ini',
      'python test.txt',
      `npm test ${'a'.repeat(1_000_000)}`,
    ];
    assert.deepEqual(
      commands.filter((command) => run(command)),
      [],
    );
  });

  it("says nothing if the exit code is not the tests'", () => {
    const commands = [
      'npm test | tee log',
      'npm test || true',
      'npm test; echo done',
      'npm test &',
      'true || npm test',
    ];
    assert.deepEqual(
      commands.filter((command) => run(command)),
      [],
    );
    assert.equal(run('npm test && git push', 1), undefined);
    assert.equal(run('npm test && git push', 0).passed, true);
  });

  it('fails by its exit code, but not on Ctrl+C or a missing program', () => {
    assert.deepEqual(run('cargo test', 101), { kind: 'tests', tests: 'cargo test', passed: false });
    for (const exitCode of [undefined, 130, 127, 0xc000013a, -1073741510]) {
      assert.equal(resultOfCommand({ commandLine: 'npm test', exitCode, folder: '' }), undefined);
    }
    assert.equal(run('pytest', 2), undefined);
  });
});

describe('a test task', () => {
  const task = (commandLine, exitCode) => resultOfTask('Checks', { commandLine, exitCode, folder: '' });

  it('shares its name with the same command in a terminal, or else has its own', () => {
    assert.deepEqual(task('npm run test', 1), run('npm test', 1));
    assert.deepEqual(task('./verify', 0), { kind: 'tests', tests: 'Checks', passed: true });
  });

  it('says nothing when it is terminated', () => assert.equal(task('./verify', undefined), undefined));
});

describe('a test result', () => {
  function recorded(...results) {
    const history = new History();
    for (const [tests, passed] of results) {
      const entry = entryForEvent(history.conversation, { kind: 'tests', tests, passed });
      if (entry) history.add(entry);
    }
    return history.entries.map((entry) =>
      entry.type === 'milestone' ? `green ${entry.label}` : `red ${entry.tests}`,
    );
  }

  it('is a milestone each time that red turns green, and once for a run reported twice', () => {
    const [red, green] = [
      ['a', false],
      ['a', true],
    ];
    assert.deepEqual(recorded(red, red, green, green, red, green), ['red a', 'green a', 'red a', 'green a']);
  });

  it('is nothing for green after green, or for other tests than those that failed', () => {
    assert.deepEqual(recorded(['a', true], ['a', true], ['b', false], ['a', true]), ['red b']);
  });
});
