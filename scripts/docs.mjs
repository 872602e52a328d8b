/** `npm run docs` writes docs/settings-and-commands.md. */
import fs from 'node:fs';
import path from 'node:path';
import { format } from 'prettier';
import { ROOT } from './lib/paths.mjs';
import { referenceOf } from './lib/reference.mjs';

const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const page = await format(referenceOf(manifest), { parser: 'markdown' });
fs.writeFileSync(path.join(ROOT, 'docs', 'settings-and-commands.md'), page);
