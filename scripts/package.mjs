// Packs the built extension into a .vsix: `npm run package -- [FILE]`.
import { createVSIX } from '@vscode/vsce';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inRoot } from './lib/project.mjs';

const target = 'linux-x64';
const manifest = JSON.parse(fs.readFileSync(inRoot('package.json'), 'utf8'));
const [file = inRoot(`${manifest.name}-${target}-${manifest.version}.vsix`)] = process.argv.slice(2);

/** The editor's page about an extension can follow no relative link, and show no picture from a file. */
function withoutLocalLinks(markdown) {
  return markdown.replace(/^!\[.*\n\n/gm, '').replace(/\[([^\]]+)\]\((?!https?:|#)[^)]*\)/g, '$1');
}

// vsce reads every file name under its folder, and refuses a manifest with `files` beside a .vscodeignore.
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sharpstep-vsix-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
const parts = [...manifest.files.filter((part) => !part.startsWith('!')), 'LICENSE', '.vscodeignore'];
for (const part of parts) fs.cpSync(inRoot(part), path.join(folder, part), { recursive: true });
const shipped = { ...manifest, files: undefined, scripts: undefined, devDependencies: undefined };
fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(shipped, null, 2));
const manual = fs.readFileSync(inRoot('docs', 'vscode.md'), 'utf8');
fs.writeFileSync(path.join(folder, 'README.md'), withoutLocalLinks(manual));

await createVSIX({
  cwd: folder,
  packagePath: path.resolve(file),
  target,
  // esbuild has bundled them.
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
