/** Stands in for esbuild under Wine. The sources are compiled already, so a bundle only loads its entry. */
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

export function buildSync({ absWorkingDir = '', entryPoints: [entry], outfile }) {
  const compiled = path.resolve(absWorkingDir, entry.replace(/\.ts$/, '.js'));
  fs.writeFileSync(outfile, `import(${JSON.stringify(pathToFileURL(compiled))});`);
}

export default { buildSync };
