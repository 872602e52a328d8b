import assert from 'node:assert/strict';
import { numberedLines, project, TOKEN, useSandbox } from './project.mjs';

const row = (number) => `user${number},Quince-${number}x,team`;
const table = (rows) => `login,password,group\n${numberedLines(rows, row)}`;

describe('a secret that only the rest of its file gives away', () => {
  useSandbox();

  it('is masked in a page or a match far below the header', async () => {
    const { read, search } = project({ 'users.csv': table(20_000) });
    for (const line of [2, 4500, 19_990]) assert.doesNotMatch(await read('users.csv', line), /Quince/);
    assert.equal(await search('user19999,'), 'users.csv:20000: user19999,[masked],team');
    assert.equal(await search('Quince'), 'No matches.');
  });

  it('is masked when its name is on the line before, wherever a block ends', async () => {
    const entry = (number) => `- name: DB_PASSWORD\n  value: Quince${number}x`;
    for (const padding of [0, 10, 20, 30]) {
      const { search } = project({ 'env.yaml': `${'#'.repeat(padding)}\n${numberedLines(4000, entry)}` });
      assert.equal(await search('Quince'), 'No matches.');
    }
  });

  it("is masked in @diff, also in a hunk's heading", async () => {
    const here = project({ 'users.csv': table(60) });
    here.commit();
    here.write({ 'users.csv': table(60).replace(row(40), 'user40,Quince-new,staff') });
    const { text } = await here.mention('diff');
    assert.doesNotMatch(text, /Quince/);
    assert.match(text, /^-user40,\[masked\],team\n\+user40,\[masked\],staff$/m);
  });

  it('is masked in the @diff of a file too large to be read whole', async () => {
    const large = table(300_000);
    const here = project({ 'users.csv': large });
    here.commit();
    here.write({ 'users.csv': `${large}last,Quince-last,team\n` });
    const { text } = await here.mention('diff');
    assert.doesNotMatch(text, /Quince/);
    assert.match(text, /^\+last,\[masked\],team$/m);
  });

  it('differs from one that the patch shows, about which the user is asked', async () => {
    const here = project({ 'a.js': 'connect();\n' });
    here.commit();
    here.write({ 'a.js': `connect('${TOKEN}');\n` });
    assert.ok((await here.mention('diff')).text.includes(TOKEN));
  });
});
