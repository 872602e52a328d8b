// Getting an editor, with made-up programs on the PATH and a release server on loopback.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { unpackFromUrl } from '../../../scripts/lib/download.mjs';
import { findCodeServer } from '../../../scripts/lib/find-code-server.mjs';
import { findDesktop, hasDisplay, installationOf } from '../../../scripts/lib/find-desktop.mjs';

describe('getting an editor', () => {
  let root, cache, server, releases, respond, requests;

  function writeProgram(name, script = '') {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return file;
  }

  function releaseArchive() {
    writeProgram('release/bin/code-server', 'echo released');
    return execFileSync('tar', ['-czf', '-', '-C', root, 'release']);
  }

  const report = () => {};
  const find = () => findCodeServer({ env: { PATH: path.join(root, 'bin') }, cache, releases, report });

  beforeEach(async () => {
    root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn fetch ')));
    cache = path.join(root, 'cache');
    requests = [];
    respond = (response) => response.end(releaseArchive());
    server = http.createServer((request, response) => {
      requests.push(request.url);
      respond(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    releases = `http://127.0.0.1:${server.address().port}`;
  });

  afterEach(() => {
    server.close();
    server.closeAllConnections();
    fs.rmSync(root, { recursive: true });
  });

  it('prefers the code-server on the PATH', async () => {
    const program = writeProgram('bin/code-server');
    writeProgram('bin/micromamba');
    assert.deepEqual(await find(), { program, args: [] });
    assert.equal(fs.existsSync(cache), false);
  });

  for (const conda of ['micromamba', 'mamba', 'conda']) {
    it(`installs from conda-forge with ${conda}, and runs it with its own Node`, async () => {
      writeProgram('prefix/bin/code-server');
      writeProgram('prefix/bin/node');
      writeProgram('prefix/share/code-server/out/node/entry.js');
      writeProgram(`bin/${conda}`, `mkdir -p "${cache}" && cp -R "${root}/prefix" "$4"`);
      const { program, args } = await find();
      const prefix = path.join(cache, fs.readdirSync(cache)[0]);
      assert.equal(program, path.join(prefix, 'bin/node'));
      assert.deepEqual(args, [path.join(prefix, 'share/code-server/out/node/entry.js')]);
      assert.deepEqual(requests, []);
    });
  }

  it('downloads the release once when conda fails, and keeps nothing of the failure', async () => {
    writeProgram('bin/conda', 'mkdir -p "$4/bin"; exit 1');
    const { program } = await find();
    assert.equal(execFileSync(program, { encoding: 'utf8' }), 'released\n');
    assert.equal((await find()).program, program);
    assert.match(requests.join(), /^\/v([\d.]+)\/code-server-\1-(linux|macos)-(amd64|arm64)\.tar\.gz$/);
    assert.equal(fs.readdirSync(cache).length, 1);
  });

  it('says in one message why each way failed and what to install', async () => {
    respond = (response) => response.writeHead(404).end();
    await assert.rejects(
      find(),
      /conda-forge: .*not on the PATH\n.*release archive: .*404.*\nInstall code-server/,
    );
  });

  const faults = {
    'is not an archive': [(response) => response.end('<html>Sign in</html>'), /tar .* ended with code/],
    'is cut off': [(response) => response.write('x', () => response.destroy()), /could not download/],
    'goes silent': [(response) => response.write('x'), /went silent/, 50],
  };
  for (const [fault, [answer, reason, patience]] of Object.entries(faults)) {
    it(`leaves nothing behind when a download ${fault}`, async () => {
      respond = answer;
      await assert.rejects(unpackFromUrl(releases, path.join(cache, 'editor'), { report, patience }), reason);
      assert.deepEqual(fs.readdirSync(cache), []);
    });
  }

  it('finds the installed VS Code behind a linked launcher', async () => {
    const application = writeProgram('share/code/code');
    const launcher = writeProgram('share/code/bin/code');
    fs.mkdirSync(path.join(root, 'bin'));
    fs.symlinkSync(launcher, path.join(root, 'bin/code'));
    const found = await findDesktop({ env: { PATH: path.join(root, 'bin') }, platform: 'linux' });
    assert.deepEqual(found, { application, launcher });
  });

  it('finds the application in a macOS bundle', () => {
    const application = writeProgram('Code.app/Contents/MacOS/Code');
    const launcher = writeProgram('Code.app/Contents/Resources/app/bin/code');
    assert.deepEqual(installationOf(launcher, 'darwin'), { application, launcher });
  });

  it("takes Windows' VS Code on Windows, but not from inside WSL", () => {
    const application = writeProgram('VS Code/Code.exe');
    const launcher = writeProgram('VS Code/bin/code');
    assert.deepEqual(installationOf(launcher, 'win32'), { application, launcher });
    assert.equal(installationOf(launcher, 'linux'), undefined);
  });

  it('knows whether there is a display', () => {
    assert.equal(hasDisplay({}, 'linux'), false);
    assert.equal(hasDisplay({ WAYLAND_DISPLAY: 'wayland-0' }, 'linux'), true);
    assert.equal(hasDisplay({}, 'darwin'), true);
    assert.equal(hasDisplay({ SSH_CONNECTION: 'a b c d' }, 'darwin'), false);
  });
});
