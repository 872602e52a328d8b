/** The licences of every package that ends up in a bundle. */
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

const PACKAGE_FOLDER = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//;

/** `inputs` are the bundled files, relative to `root`. */
export async function noticesFor(root, inputs) {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[1] ?? []));
  const notices = await Promise.all(
    [...folders].sort().map((folder) => noticeOf(path.resolve(root, folder))),
  );
  return ['Cairn bundles parts of these packages.', ...notices].join(`\n\n${'='.repeat(78)}\n\n`);
}

async function noticeOf(folder) {
  const { name, version, license, author, repository } = JSON.parse(
    await readFile(path.join(folder, 'package.json'), 'utf8'),
  );
  const file = (await readdir(folder)).sort().find((entry) => /^licen[cs]e/i.test(entry));
  const credit = author ? `, by ${author.name ?? author}` : '';
  const text = file ? await readFile(path.join(folder, file), 'utf8') : '';
  // The Eclipse Public License asks that we say where the source can be had.
  const address = repository?.url ?? repository;
  const source = address ? `\nThe source is available under this licence at ${address}` : '';
  return `${name} ${version} (${license})${credit}${source}\n\n${text}`.trim();
}
