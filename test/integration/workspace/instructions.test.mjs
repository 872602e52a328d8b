import assert from 'node:assert/strict';
import { project, TOKEN, useSandbox } from './project.mjs';

const instructionsOf = ({ workspace }, maxBytes = 1000) => workspace.projectInstructions(maxBytes);

describe('project instructions', () => {
  useSandbox();

  it('come from AGENTS.md, else CLAUDE.md, even when git ignores it', async () => {
    assert.equal(await instructionsOf(project()), undefined);
    const here = project({ 'CLAUDE.md': 'Second', '.gitignore': '*.md' });
    assert.deepEqual(await instructionsOf(here), { name: 'CLAUDE.md', text: 'Second', cut: false });
    here.write({ 'AGENTS.md': 'First' });
    assert.deepEqual(await instructionsOf(here), { name: 'AGENTS.md', text: 'First', cut: false });
  });

  it("come from Copilot's file only when there is no other", async () => {
    const name = '.github/copilot-instructions.md';
    const here = project({ [name]: 'Third' });
    assert.deepEqual(await instructionsOf(here), { name, text: 'Third', cut: false });
    here.write({ 'CLAUDE.md': 'Second' });
    assert.equal((await instructionsOf(here)).text, 'Second');
  });

  it('are the same with a BOM and CRLF', async () => {
    const clean = await instructionsOf(project({ 'AGENTS.md': '# Rules\nUse tabs.\n' }));
    assert.equal(clean.text, '# Rules\nUse tabs.');
    assert.deepEqual(await instructionsOf(project({ 'AGENTS.md': '\uFEFF# Rules\r\nUse tabs.\r\n' })), clean);
  });

  it('are masked before they are cut', async () => {
    const here = project({ 'AGENTS.md': `Use ${TOKEN} to log in.` });
    assert.deepEqual(await instructionsOf(here, 15), {
      name: 'AGENTS.md',
      text: 'Use [masked] to',
      cut: true,
    });
  });

  it('are not read in an untrusted workspace', async () => {
    assert.equal(await instructionsOf(project({ 'AGENTS.md': 'Rules' }, { trusted: false })), undefined);
  });

  it('follow a link only to a file that the model may see', async () => {
    for (const [index, [target, expected]] of [['../far.md'], ['.env'], ['docs.md', 'Rules']].entries()) {
      const here = project({ [target]: 'Rules' }, { name: `case-${index}` });
      here.link('AGENTS.md', target);
      assert.equal((await instructionsOf(here))?.text, expected);
    }
  });

  it('of several folders go together, each under its name', async () => {
    const server = project({ 'CLAUDE.md': 'Two' }, { name: 'server' });
    const app = project({ 'AGENTS.md': 'One' }, { name: 'app' });
    app.editor.state.folders.push(server.root);
    assert.equal((await instructionsOf(app)).text, '# app/AGENTS.md\n\nOne\n\n# server/CLAUDE.md\n\nTwo');
  });
});
