/** Real folders and repositories for the workspace's tests, out of reach of the user's own git settings. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runTool } from '../../../src/chat/tools/registry.ts';
import { createWorkspace } from '../../../src/workspace/workspace.ts';
import { fakeEditorFiles } from '../../support/editor-files.mjs';

/** Put together here so that no scanner takes this file for a leak. */
export const TOKEN = ['ghp', 'k3J9mQ2xV7bN4cR8tW1yZ5aD6fG0hL2pS9uE'].join('_');

let sandbox;

/** Call inside `describe`. Each test gets a folder and a home of its own. */
export function useSandbox() {
  const names = ['PATH', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_NOSYSTEM'];
  let saved;
  beforeEach(() => {
    sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'cairn-workspace-')));
    saved = names.map((name) => [name, process.env[name]]);
    process.env.XDG_CONFIG_HOME = join(sandbox, 'config');
    process.env.GIT_CONFIG_GLOBAL = join(sandbox, 'gitconfig');
    process.env.GIT_CONFIG_NOSYSTEM = '1';
  });
  afterEach(() => {
    for (const [name, value] of saved) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    rmSync(sandbox, { recursive: true, force: true });
  });
}

export function hideGit() {
  process.env.PATH = join(sandbox, 'no-programs');
}

/** A folder of the sandbox with these files, open in a workspace. `../name` lies beside it. */
export function project(files = {}, { name = 'project', ...editorState } = {}) {
  const root = join(sandbox, name);
  mkdirSync(root, { recursive: true });
  const editor = fakeEditorFiles({ folders: [root], ...editorState });
  const workspace = createWorkspace(editor);
  const path = (file) => join(root, file);
  const write = (contents) => {
    for (const [file, content] of Object.entries(contents)) {
      mkdirSync(dirname(path(file)), { recursive: true });
      writeFileSync(path(file), content);
    }
  };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, stdio: 'pipe' }).toString();
  const call = (tool, input, limits) =>
    runTool({
      workspace,
      editor: { chosenTools: () => [] },
      proposer: { pendingTexts: async () => new Map() },
      call: { type: 'tool_use', id: 'call', name: tool, input },
      maxBytes: 30_000,
      signal: new AbortController().signal,
      ...limits,
    });
  const answer = async (...args) => {
    const { text, isError } = await call(...args);
    assert.ok(!isError, text);
    return text;
  };
  write(files);
  return {
    root,
    editor,
    workspace,
    path,
    write,
    git,
    call,
    link: (file, target) => symlinkSync(target, path(file)),
    commit() {
      git('init', '-q');
      git('add', '-A');
      git('commit', '-qm', 'Save');
    },
    read: (file, start_line, limits) => answer('read_file', { path: file, start_line }, limits),
    search: (query, glob, limits) => answer('search_workspace', { query, glob }, limits),
    list: async (glob, limits) => (await answer('list_files', { glob }, limits)).split('\n'),
    async mention(value, maxBytes = 30_000) {
      const attached = await workspace.attachMention(value, maxBytes);
      return attached.attachment ?? attached;
    },
    async attach(file, maxBytes = 30_000) {
      const attached = await workspace.attachFile(path(file), maxBytes);
      return attached.attachment ?? attached;
    },
  };
}

export function assertError(result, pattern) {
  assert.equal(result.isError, true, result.text);
  assert.match(result.text, pattern);
}

export function numberedLines(count, line = (number) => `line ${number}`) {
  return Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');
}
