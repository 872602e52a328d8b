import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { assertError, hideGit, numberedLines, project, useSandbox } from './project.mjs';

const CLEAN = 'build ok\ncafé 上 🚀\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

const FORMS = {
  'UTF-8': { bytes: CLEAN },
  'UTF-8 with a BOM': { bytes: `\uFEFF${CLEAN}` },
  CRLF: { bytes: CLEAN.replaceAll('\n', '\r\n') },
  'no final newline': { bytes: CLEAN.trimEnd() },
  'UTF-16 LE': { bytes: utf16(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`) },
  'UTF-16 BE': { bytes: utf16(`\uFEFF${CLEAN}`).swap16() },
  'UTF-16 without a BOM': { bytes: utf16('build ok\ncafé\n'), second: 'café' },
  'GBK that is also valid UTF-8': {
    bytes: Buffer.from('build ok\n\xc4\xa3\xca\xbd', 'latin1'),
    encoding: 'gbk',
    second: '模式',
  },
  'UTF-16 by files.encoding': {
    bytes: utf16('build ok\n日本語の文章を書いておきます'),
    encoding: 'utf16le',
    second: '日本語の文章を書いておきます',
  },
  'Windows-1252': {
    bytes: Buffer.from('build ok\ncafé\n', 'latin1'),
    encoding: 'windows1252',
    second: 'café',
  },
  'Shift JIS': {
    bytes: Buffer.from('build ok\n\x93\xfa\x96\x7b', 'latin1'),
    encoding: 'shiftjis',
    second: '日本',
  },
};

describe('files as people have them', () => {
  useSandbox();

  for (const [form, { bytes, encoding, second = 'café 上 🚀' }] of Object.entries(FORMS)) {
    it(`${form} is read, searched and attached like a clean file`, async () => {
      const { read, search, attach } = project({ 'a.log': bytes }, { encoding });
      assert.equal(await read('a.log'), `1\tbuild ok\n2\t${second}`);
      assert.equal((await attach('a.log')).text, `build ok\n${second}`);
      for (const prepare of [() => {}, hideGit]) {
        prepare();
        assert.equal(await search('build ok'), 'a.log:1: build ok');
        assert.equal(await search(second), `a.log:2: ${second}`);
      }
    });
  }

  describe('in an encoding that the editor was not told of', () => {
    const GBK = Buffer.concat([
      Buffer.from('run(); // '),
      Buffer.from('d5e2cac7d2bbb8f6cec4bcfea1a30a', 'hex'),
    ]);
    const NOTE = /\[src\/a\.c has characters that could not be decoded\. Set files\.encoding.*\]/;

    it('are read with a note that names the setting, within the room', async () => {
      const { read } = project({ 'src/a.c': Buffer.concat(Array(300).fill(GBK)) });
      const page = await read('src/a.c', 2, { maxBytes: 1000 });
      for (const part of [/^2\trun\(\); \/\/ /, NOTE, /start_line \d+ for the next lines\.\]$/])
        assert.match(page, part);
      assert.ok(Buffer.byteLength(page) <= 1000);
    });

    it('are named by a search that shows their garbled text', async () => {
      const { search } = project({ 'src/a.c': Buffer.concat([GBK, Buffer.from('stop();\n')]) });
      assert.match(await search('run()'), new RegExp(`^src/a\\.c:1: .*\\n${NOTE.source}$`));
      assert.equal(await search('stop()'), 'src/a.c:2: stop();');
    });

    it('are not edited', async () => {
      assert.match((await project({ 'a.c': GBK }).workspace.fileToEdit('a.c')).refusal, /files\.encoding/);
    });
  });

  it('keep their characters and line ends across the pieces of a large file', async () => {
    const text = numberedLines(30_000, (number) => `🚀é上${number}`);
    for (const padding of ['', 'a', 'ab', 'abc']) {
      const windows = padding + text.replaceAll('\n', '\r\n');
      const unbroken = padding + '🚀'.repeat(100_000);
      const { attach } = project({ narrow: windows, wide: utf16(`\uFEFF${windows}`), unbroken });
      for (const name of ['narrow', 'wide'])
        assert.ok((await attach(name, 1e6)).text === padding + text.trimEnd());
      assert.ok((await attach('unbroken', 1e6)).text === unbroken);
    }
  });

  it('are found under either form of an accent', async () => {
    for (const form of ['NFC', 'NFD']) {
      const name = 'mes données/résumé 한글.txt';
      const { read, search, list } = project(
        { [name.normalize(form)]: 'déjà vu'.normalize(form) },
        { name: form },
      );
      assert.deepEqual(await list(), [name]);
      for (const asked of ['NFC', 'NFD']) {
        assert.equal((await read(name.normalize(asked))).normalize(), '1\tdéjà vu');
        assert.equal(await search('déjà'.normalize(asked), 'résumé*'.normalize(asked)), `${name}:1: déjà vu`);
      }
    }
  });

  it('are refused when binary, whatever their name', async () => {
    const files = {
      'notes.txt': Buffer.from('PK\x03\x04\x14\0\0\0\x08\0needle', 'latin1'),
      'packed.txt': gzipSync('needle', { level: 0 }),
    };
    const { call, search, attach } = project(files);
    for (const path of Object.keys(files)) {
      assertError(await call('read_file', { path }), /binary/);
      assert.match((await attach(path)).reason, /binary/);
    }
    assert.equal(await search('needle'), 'No matches.');
  });

  it('count as text when they hold colour codes', async () => {
    const log = '\x1b[32mok\x1b[0m '.repeat(20);
    assert.equal((await project({ 'a.log': log }).attach('a.log')).text, log);
  });
});
