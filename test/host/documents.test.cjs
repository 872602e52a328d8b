// Selections, inserted code and snapshots, on the editor's real documents.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');
const { loadSource } = require('./source.cjs');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-documents-'));
let shown = 0;

/** A new file each time: an untitled document can get the name, and the text, of one that is still closing. */
async function show(content, ...selections) {
  const file = path.join(folder, `file-${++shown}.txt`);
  fs.writeFileSync(file, content);
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
  editor.selections = selections.map((ends) => new vscode.Selection(...ends));
  return editor.document;
}

/** The list of tabs can lag behind the command that opened one. */
async function diffTabShown() {
  const { tabGroups } = vscode.window;
  while (!(tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff))
    await new Promise((resolve) => setTimeout(resolve, 20));
}

describe('Documents', () => {
  const { attachSelection } = loadSource('editor/commands/attach.ts');
  const { useCode } = loadSource('editor/ports/code-actions.ts');
  const { Snapshots } = loadSource('editor/views/snapshots.ts');
  const snapshots = new Snapshots();

  afterEach(() => vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor'));
  after(() => {
    snapshots.dispose();
    fs.rmSync(folder, { recursive: true });
  });

  it('attaches several selections in the order of the file, with plain line ends', async () => {
    await show('one\r\ntwo\r\nthree\r\nfour\r\n', [2, 0, 4, 0], [0, 0, 0, 3]);
    const { name, text } = attachSelection(1000).attachment;
    assert.match(name, /file-\d+\.txt:1-4$/);
    assert.equal(text, 'one\n…\nthree\nfour');
  });

  it("replaces whole lines without joining any, in the document's own line ends", async () => {
    const document = await show('one\r\ntwo\r\nthree\r\n', [1, 0, 2, 0]);
    assert.equal((await useCode('insert', '2a\n2b', '', snapshots)).kind, 'applied');
    assert.equal(document.getText(), 'one\r\n2a\r\n2b\r\nthree\r\n');
  });

  it('inserts into the compared selection when the comparison covers it', async () => {
    const document = await show('keep old keep', [0, 5, 0, 8]);
    await useCode('compare', 'new\n', '', snapshots);
    await diffTabShown();
    await useCode('insert', 'new\n', '', snapshots);
    assert.equal(document.getText(), 'keep new keep');
  });

  it('ends code with a line break when it goes before a line', async () => {
    const document = await show('one\ntwo\n', [1, 0, 1, 0]);
    await useCode('insert', 'new', '', snapshots);
    assert.equal(document.getText(), 'one\nnew\ntwo\n');
  });

  it('puts code on lines of its own when the cursor is after the indentation', async () => {
    for (const code of ['if (a)\n  b();', '  if (a)\n    b();\n']) {
      const document = await show('{\n  c();\n}\n', [1, 2, 1, 2]);
      await useCode('insert', code, '', snapshots);
      assert.equal(document.getText(), '{\n  if (a)\n    b();\n  c();\n}\n');
      await document.save();
    }
  });

  it('replaces the whole file when that is what Compare showed', async () => {
    const document = await show('one\ntwo\n', [1, 1, 1, 1]);
    await useCode('compare', 'one\n2', '', snapshots);
    await useCode('insert', 'one\n2', '', snapshots);
    assert.equal(document.getText(), 'one\n2\n');
  });

  it('inserts nothing when the file has changed since Compare', async () => {
    const document = await show('one\ntwo\n', [1, 0, 2, 0]);
    await useCode('compare', '2', '', snapshots);
    const edit = new vscode.WorkspaceEdit();
    edit.insert(document.uri, new vscode.Position(0, 0), 'zero\n');
    await vscode.workspace.applyEdit(edit);
    assert.match((await useCode('insert', '2', '', snapshots)).reason, /changed since Compare/);
    assert.equal(document.getText(), 'zero\none\ntwo\n');
  });

  it('shows a snapshot in its language, and inserts nothing into it', async () => {
    await snapshots.open('src/café.ts:3-4', 'const é = 1;');
    const { document } = vscode.window.activeTextEditor;
    assert.deepEqual([document.languageId, document.uri.path], ['typescript', '/café (3-4).ts']);
    assert.equal((await useCode('insert', 'more', '', snapshots)).kind, 'refused');
    assert.equal(document.getText(), 'const é = 1;');
  });
});
