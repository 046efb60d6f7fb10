// Packs Sharpstep for one platform: `npm run package -- [--target TARGET] [FILE]`. A FILE that ends in .tgz is a tarball for
// npm, and any other a .vsix. Without one, both are made.
import { createVSIX } from '@vscode/vsce';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { inRoot, npm, runQuietly } from './lib/project.mjs';
import { hostTarget, requireTarget, targets } from './lib/targets.mjs';

const flags = { target: { type: 'string', default: hostTarget } };
const { values, positionals } = parseArgs({ options: flags, allowPositionals: true });
const target = requireTarget(values.target);
const manifest = JSON.parse(fs.readFileSync(inRoot('package.json'), 'utf8'));

/** The editor's page about an extension can follow no relative link, and show no picture from a file. */
function withoutLocalLinks(markdown) {
  return markdown.replace(/^!\[.*\n\n/gm, '').replace(/\[([^\]]+)\]\((?!https?:|#)[^)]*\)/g, '$1');
}

/** A new folder with only what goes into the package. */
function stage(additions, changes) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sharpstep-package-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  const foreign = Object.keys(targets)
    .filter((other) => other !== target)
    .flatMap((other) => [inRoot('dist', 'native', other), inRoot('dist', 'roslyn', other)]);
  for (const part of [...manifest.files.filter((each) => !each.startsWith('!')), 'LICENSE', ...additions]) {
    fs.cpSync(inRoot(part), path.join(folder, part), { recursive: true, filter: (file) => !foreign.includes(file) });
  }
  const shipped = { ...manifest, scripts: undefined, devDependencies: undefined, ...changes };
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(shipped, null, 2));
  return folder;
}

async function packExtension(file) {
  // vsce refuses a manifest with `files` beside a .vscodeignore.
  const folder = stage(['.vscodeignore'], { files: undefined });
  const manual = fs.readFileSync(inRoot('docs', 'vscode.md'), 'utf8');
  fs.writeFileSync(path.join(folder, 'README.md'), withoutLocalLinks(manual));
  await createVSIX({
    cwd: folder,
    packagePath: file,
    target,
    // esbuild has bundled them.
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

function packTarball(file) {
  const [system, processor] = target.split('-');
  const folder = stage(['README.md'], { os: [system], cpu: [processor] });
  runQuietly(...npm('pack'), { cwd: folder });
  fs.copyFileSync(path.join(folder, `${manifest.name}-${manifest.version}.tgz`), file);
  console.log(`Packaged: ${file}`);
}

if (target !== hostTarget) runQuietly(process.execPath, [inRoot('scripts', 'build.mjs'), '--target', target]);
const defaults = ['vsix', 'tgz'].map((ending) => inRoot(`${manifest.name}-${target}-${manifest.version}.${ending}`));
for (const file of positionals.length > 0 ? positionals : defaults) {
  await (file.endsWith('.tgz') ? packTarball : packExtension)(path.resolve(file));
}
