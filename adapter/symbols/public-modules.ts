/**
 * Tells which assemblies are known to be public, so that their names may go to a public symbol server. A name proves
 * nothing, as a company may call its own `System.Billing`, and in doubt an assembly is private.
 */
import os from 'node:os';
import path from 'node:path';
import { attempt } from '../errors/failure';
import { isFile, statOf } from '../launch/files';
import { memo } from '../metadata/memo';
import { PeImage } from '../metadata/pe-image';
import { FileSource } from './file-source';
import { namesIn, readJsonIfFile } from './files';
import { webUrl } from './http/url';
import type { Assembly } from './local-symbols';

const frameworkLibrary = /^(runtimepack\.)?Microsoft\.(NETCore|AspNetCore|WindowsDesktop)\.App\.Runtime\./i;
const frameworkKeys = [
  'b03f5f7f11d50a3a',
  'cc7b13ffcd2ddd51',
  '7cec85d7bea7798e',
  'b77a5c561934e089',
  'adb9793829ddae60',
];
const galleryHosts = ['api.nuget.org', 'www.nuget.org', 'nuget.org'];

/** What matters here of a deps.json: for each target and library, the files that it brings. */
interface Dependencies {
  targets?: Record<string, Record<string, Assets | null> | null>;
}
type Assets = Partial<Record<'runtime' | 'runtimeTargets' | 'native', object>>;

export class PublicModules {
  /**
   * By folder and then by file name: the libraries, such as `Serilog/4.2.0`, that a deps.json there gives as its
   * origin.
   */
  private readonly originsIn = memo(readOrigins);
  private readonly packageFoldersOf = memo(findPackageFolders);

  includes(assembly: Assembly): boolean {
    const { name, path: file } = assembly;
    // An application keeps what is for one system in folders below its own.
    const folder = file && path.dirname(file).replace(/[\\/]runtimes[\\/][^\\/]+[\\/]lib[\\/][^\\/]+$/, '');
    const origins = (folder && this.originsIn(folder).get(name)) || [];
    if (origins.some((library) => frameworkLibrary.test(library))) return true;
    if (!(file && statOf(file)) && isSignedAsFramework(assembly)) return true;

    // Where no deps.json tells, as for a plug-in or a single file, most packages have the name of their assembly.
    const id = path.parse(name).name.toLowerCase();
    const restored = this.packageFoldersOf(folder ?? '').flatMap((root) => [
      ...origins.map((library) => path.join(root, library.toLowerCase())),
      ...namesIn(path.join(root, id)).map((version) => path.join(root, id, version)),
    ]);
    const ownPackage = folder ? [folder.replace(/[\\/]lib[\\/][^\\/]+$/, '')] : [];
    return [...ownPackage, ...restored].some((each) => isFromGallery(each) && holdsCopy(each, assembly));
  }
}

/** For the framework inside a single file, whose deps.json is inside it too. */
function isSignedAsFramework(assembly: Assembly): boolean {
  const hasName = /^(System|Microsoft|netstandard|mscorlib)\./.test(assembly.name);
  return hasName && frameworkKeys.includes(attempt(() => assembly.manifest?.publicKeyToken) ?? '');
}

function readOrigins(folder: string): Map<string, string[]> {
  const origins = new Map<string, string[]>();
  for (const file of namesIn(folder).filter((name) => name.endsWith('.deps.json'))) {
    const { targets } = readJsonIfFile<Dependencies>(path.join(folder, file));
    for (const [library, files] of Object.values(targets ?? {}).flatMap((target) => Object.entries(target ?? {}))) {
      for (const asset of Object.keys({ ...files?.runtime, ...files?.runtimeTargets, ...files?.native })) {
        const name = path.basename(asset);
        origins.set(name, [...(origins.get(name) ?? []), library]);
      }
    }
  }
  return origins;
}

/** NuGet's usual folder, and those that the restore of the project around this output folder used. */
function findPackageFolders(output: string): string[] {
  const usual = process.env.NUGET_PACKAGES || path.join(os.homedir(), '.nuget', 'packages');
  // Either PROJECT/bin/Debug/… beside PROJECT/obj, or artifacts/bin/PROJECT/… beside artifacts/obj/PROJECT.
  const [, home, below = ''] = /^(.*)[\\/]bin[\\/]([^\\/]+)/.exec(output) ?? [];
  const assets = home ? ['', below].map((part) => path.join(home, 'obj', part, 'project.assets.json')) : [];
  const used = assets.flatMap((file) =>
    Object.keys(readJsonIfFile<{ packageFolders: object }>(file).packageFolders ?? {}),
  );
  return [...new Set([usual, ...used].map((folder) => path.resolve(folder)))];
}

/** NuGet notes beside each package where it came from. A mirror may hold private packages too, so it does not count. */
function isFromGallery(packageFolder: string): boolean {
  const { source } = readJsonIfFile<{ source: unknown }>(path.join(packageFolder, '.nupkg.metadata'));
  return galleryHosts.includes(webUrl(String(source))?.hostname ?? '');
}

/** A private build may have the name and version of a public package, but not the id of its PDB. */
function holdsCopy(packageFolder: string, { name, image }: Assembly): boolean {
  const below = (folder: string): string[] => namesIn(folder).map((entry) => path.join(folder, entry));
  const targets = [packageFolder, ...below(path.join(packageFolder, 'runtimes'))].flatMap((each) =>
    below(path.join(each, 'lib')),
  );
  return targets
    .map((target) => path.join(target, name))
    .some((file) => isFile(file) && image.codeView && pdbIdOf(file)?.equals(image.codeView.pdbId));
}

function pdbIdOf(dll: string): Buffer | undefined {
  try {
    using bytes = new FileSource(dll);
    return new PeImage(bytes).codeView?.pdbId;
  } catch {
    return undefined;
  }
}
