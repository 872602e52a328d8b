// `npm start` builds Cairn and opens it on a sample project, in an editor profile of its own.
import path from 'node:path';
import { stablePort } from './demo/demo-profile.mjs';
import { openInCodeServer, openInDesktop } from './demo/editors.mjs';
import { ensureSampleProject } from './demo/sample-project.mjs';
import { startScriptedServer } from './demo/scripted-server.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { hasDisplay } from './lib/find-desktop.mjs';
import { main } from './lib/main.mjs';
import { cacheFolder, ROOT, VSIX } from './lib/paths.mjs';
import { run } from './lib/programs.mjs';

await main(async (args) => {
  if (args.length > 0) throw new Error('Usage: npm start. It takes no options, and runs until you stop it.');
  await ensureDependencies();
  console.log('Building Cairn');
  await run(process.execPath, [path.join(ROOT, 'scripts', 'package.mjs')]);

  const home = path.join(cacheFolder(), 'demo');
  const project = path.join(home, 'trail-times');
  await ensureSampleProject(project);
  const extensions = [VSIX, await packageOpener(home)];
  const scripted = await startScriptedServer({ port: await stablePort(path.join(home, 'scripted-port')) });
  try {
    return await openEditor({ home, project, extensions, scriptedUrl: scripted.url });
  } finally {
    scripted.close();
  }
});

async function packageOpener(home) {
  const vsce = path.join(ROOT, 'node_modules', '@vscode', 'vsce', 'vsce');
  const file = path.join(home, 'opener.vsix');
  const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license', '--out', file];
  const cwd = path.join(ROOT, 'scripts', 'demo', 'opener');
  await run(process.execPath, [vsce, 'package', ...flags], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
  return file;
}

async function openEditor(demo) {
  if (!hasDisplay()) return openInCodeServer(demo);
  try {
    return await openInDesktop(demo);
  } catch (desktopError) {
    console.log(`Desktop VS Code did not open (${desktopError.message}). Trying code-server.`);
    return openInCodeServer(demo).catch((error) => {
      throw new Error(
        `${error.message}\nOr install VS Code (https://code.visualstudio.com), with "code" on the PATH.`,
      );
    });
  }
}
