// The packages that go into dist/ are not installed beside it, so their licences have to travel with it.
import fs from 'node:fs';
import path from 'node:path';
import { inRoot } from './project.mjs';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(inRoot(folder, 'package.json'), 'utf8'));
  const file = fs.readdirSync(inRoot(folder)).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  const text = file ? fs.readFileSync(inRoot(folder, file), 'utf8').trim() : `Licence: ${license}`;
  return `${name} ${version}\n\n${text}\n`;
}

/** The NuGet packages whose assemblies lie beside the C# helper. Their manifests name a licence, and hold no text of it. */
function helperNotices(dist, target) {
  const read = (file) => fs.readFileSync(file, 'utf8');
  const dependencies = path.join(dist, 'roslyn', target, 'Sharpstep.Roslyn.deps.json');
  if (!fs.existsSync(dependencies)) return [];
  const assets = JSON.parse(read(inRoot('build', 'roslyn', 'obj', 'Sharpstep.Roslyn', 'project.assets.json')));
  const mitTerms = read(inRoot('LICENSE')).replace(/^.*?(?=Permission)/s, '');
  const packages = Object.entries(JSON.parse(read(dependencies)).libraries).filter(
    ([, { type }]) => type === 'package',
  );
  return packages.map(([id, library]) => {
    const manifest = Object.keys(assets.packageFolders)
      .map((folder) => path.join(folder, library.path, `${path.dirname(library.path)}.nuspec`))
      .filter((file) => fs.existsSync(file))
      .map(read)[0];
    const field = (name) => new RegExp(`<${name}(?: [^>]*)?>([^<]*)`).exec(manifest ?? '')?.[1] ?? '';
    const terms = field('license') === 'MIT' ? mitTerms : `Licence: ${field('license')}\n`;
    return `${id.replace('/', ' ')}\n\n${field('copyright')}\n\n${terms}`;
  });
}

/** A cross build for Windows has MinGW-w64's runtime linked in. */
function compilerNotices(target) {
  const file = '/usr/share/doc/mingw-w64-common/copyright';
  return target === 'win32-x64' && fs.existsSync(file) ? [`MinGW-w64\n\n${fs.readFileSync(file, 'utf8')}`] : [];
}

/** `inputs` are the files that went into `dist`, relative to the root. */
export function writeNotices(dist, target, inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...[...folders].sort().map(noticeOf), ...helperNotices(dist, target), ...compilerNotices(target)];
  fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));
}
