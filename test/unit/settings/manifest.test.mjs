import assert from 'node:assert/strict';
import fs from 'node:fs';
import { checkSettings, DEFAULT_SETTINGS } from '../../../src/core/settings.ts';

const read = (file) => fs.readFileSync(new URL(`../../../${file}`, import.meta.url), 'utf8');
const { contributes, capabilities } = JSON.parse(read('package.json'));
const settings = Object.entries(contributes.configuration.properties);
const accepts = (id, value) =>
  checkSettings((name) => (`cairn.${name}` === id ? value : undefined)).problems.length === 0;

/** The body of the table under this heading of the reference page, without backticks around whole cells. */
function table(heading) {
  const section = read('docs/settings-and-commands.md').split(`## ${heading}\n`)[1].split('\n## ')[0];
  const rows = section
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .slice(2);
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replace(/^`([^`]*)`$/, '$1')),
  );
}

describe('the manifest', () => {
  it('has the defaults that the code uses', () => {
    assert.deepEqual(
      Object.fromEntries(settings.map(([id, setting]) => [id.replace('cairn.', ''), setting.default])),
      DEFAULT_SETTINGS,
    );
  });

  it('states the ranges that the code checks', () => {
    for (const [id, { minimum, maximum, enum: choices = [] }] of settings) {
      for (const choice of choices) assert.ok(accepts(id, choice), `${id}: ${choice}`);
      if (minimum !== undefined)
        assert.deepEqual([accepts(id, minimum), accepts(id, minimum - 0.01)], [true, false], id);
      if (maximum !== undefined)
        assert.deepEqual([accepts(id, maximum), accepts(id, maximum + 0.01)], [true, false], id);
    }
  });

  it('has a key for each command that no layout with AltGr takes, beside the first keys', () => {
    const keysOf = (id) =>
      contributes.keybindings.filter(({ command }) => command === id).map(({ key }) => key);
    assert.ok(
      keysOf('cairn.open').includes('ctrl+alt+;') && keysOf('cairn.addSelection').includes('ctrl+alt+,'),
    );
    for (const { command } of contributes.keybindings)
      assert.ok(
        keysOf(command).some((key) => !/ctrl.*alt/.test(key)),
        command,
      );
  });

  it('leaves the first key of a chord to the terminal', () => {
    for (const { key, when = '' } of contributes.keybindings)
      if (key.includes(' ')) assert.match(when, /!terminalFocus|^editorTextFocus/, key);
  });

  it('lets no workspace set the server, keepDays or the history folder, and an untrusted one nothing', () => {
    const userOnly = settings
      .filter(([, { scope }]) => ['application', 'machine'].includes(scope))
      .map(([id]) => id);
    assert.deepEqual(userOnly, [
      'cairn.provider',
      'cairn.baseUrl',
      'cairn.cloud.region',
      'cairn.cloud.project',
      'cairn.cloud.profile',
      'cairn.history.keepDays',
      'cairn.history.folder',
      'cairn.import.follow',
    ]);
    assert.deepEqual(
      capabilities.untrustedWorkspaces.restrictedConfigurations,
      settings.map(([id]) => id),
    );
  });
});

describe('the reference page', () => {
  it("lists the manifest's commands", () => {
    assert.deepEqual(
      table('Commands').map((row) => row.slice(0, 2)),
      contributes.commands.filter(({ category }) => category).map(({ title, command }) => [title, command]),
    );
  });

  it("lists the manifest's keys", () => {
    assert.deepEqual(
      table('Keys'),
      contributes.keybindings.map(({ command, key, mac }) => [command, key, mac]),
    );
  });

  it("lists the manifest's settings, with their defaults and descriptions", () => {
    const shown = (value) => (typeof value === 'object' ? 'all on' : String(value) || 'empty');
    assert.deepEqual(
      table('Settings').map(([id, fallback, , meaning]) => [id, fallback, meaning]),
      settings.map(([id, setting]) => [id, shown(setting.default), setting.markdownDescription]),
    );
  });
});
