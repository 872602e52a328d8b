import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths.mjs';
import { referenceOf } from '../../../scripts/lib/reference.mjs';
import { checkSettings, DEFAULT_SETTINGS } from '../../../src/core/settings.ts';

const read = (file) => fs.readFileSync(new URL(`../../../${file}`, import.meta.url), 'utf8');
const { contributes, capabilities } = JSON.parse(read('package.json'));
const settings = Object.entries(contributes.configuration.properties);
const accepts = (id, value) =>
  checkSettings((name) => (`cairn.${name}` === id ? value : undefined)).problems.length === 0;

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

describe('the docs', () => {
  it('have the settings and commands that "npm run docs" writes', () => {
    const squeezed = (page) => page.replace(/\s+|-{3,}/g, '');
    assert.equal(squeezed(read('docs/settings-and-commands.md')), squeezed(referenceOf({ contributes })));
  });

  it('are named after their titles, and link only to what is there', () => {
    const pages = fs
      .readdirSync(path.join(ROOT, 'docs'), { recursive: true })
      .filter((name) => name.endsWith('.md'));
    const slug = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .trim()
        .replaceAll(' ', '-');
    const headingsOf = (file) => (fs.readFileSync(file, 'utf8').match(/^#+ .*/gm) ?? []).map(slug);
    for (const name of [...pages, '../README.md']) {
      const page = path.join(ROOT, 'docs', name);
      if (pages.includes(name)) assert.equal(headingsOf(page)[0], path.basename(page, '.md'));
      for (const [link, file, heading] of fs
        .readFileSync(page, 'utf8')
        .matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
        const target = file ? path.join(page, '..', file) : page;
        assert.ok(
          fs.existsSync(target) && (!heading || headingsOf(target).includes(heading)),
          `${name}: ${link}`,
        );
      }
    }
  });
});
