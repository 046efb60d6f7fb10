/** What a build reads outside MSBuild's evaluation: to choose the SDK, to restore, and in the SDK's own tasks. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isFile, resolvePath } from '../../files';
import type { Description } from './recorder';
import { kindOf } from './stamps';

const textOf = (file: string): string => (isFile(file) ? legacyHookDecode(readFileSync(file)) : '');

function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

const above = (file: string, names: string[]): string[] =>
  foldersAbove(file).flatMap((folder) => names.map((name) => path.join(folder, name)));

const responseFiles = ({ file, sdkFolder }: Description): string[] => [
  ...above(file, ['Directory.Build.rsp', 'MSBuild.rsp']),
  path.join(sdkFolder, 'MSBuild.rsp'),
];

/** Most are not there. The last three are those by which version managers choose a `dotnet`. */
export const settingsFiles = (project: Description): string[] => [
  ...responseFiles(project),
  ...above(project.file, ['nuget.config', 'NuGet.config', 'NuGet.Config', 'global.json']),
  ...above(project.file, ['.tool-versions', 'mise.toml', '.mise.toml']),
];

/** These gain an entry when an SDK, a workload or a targeting pack is installed. */
export function installationFolders({ sdkFolder }: Description, dotnet: string): string[] {
  const roots = new Set([path.dirname(path.dirname(sdkFolder)), path.dirname(dotnet)]);
  return [...roots].flatMap((root) => ['sdk', 'sdk-manifests', 'packs'].map((name) => path.join(root, name)));
}

/** A .resx file can stand for other files, as `path;type;encoding`. */
export function linkedResources({ sources }: Description): string[] {
  const entities: Record<string, string> = { amp: '&', apos: "'", quot: '"' };
  return sources
    .filter((file) => /\.resx$/i.test(file))
    .flatMap((file) => {
      const text = textOf(file).replace(/&(amp|apos|quot);/g, (_, name: string) => entities[name] ?? '');
      const links = [...text.matchAll(/ResXFileRef[^>]*>\s*<value>\s*(?:"([^"<]+)"|([^;<]+));/g)];
      return links.map(([, quoted, plain = '']) => resolvePath(path.dirname(file), quoted ?? plain));
    });
}

/** The SDK puts the commit into the assembly's version. */
export function gitFiles({ file }: Description): string[] {
  const places = above(file, ['.git']);
  const found = places.find(kindOf);
  const absent = places.slice(0, found ? places.indexOf(found) : undefined);
  const unborn = absent.flatMap((place) => [place, path.join(place, 'HEAD')]);
  if (!found) return unborn;
  // In a linked work tree and in a submodule, it is a file that names the folder.
  const own = path.resolve(path.dirname(found), /^gitdir: (.*)/.exec(textOf(found))?.[1] ?? '.git');
  const common = path.resolve(own, textOf(path.join(own, 'commondir')).trim());
  const branch = /^ref: (.*)/.exec(textOf(path.join(own, 'HEAD')))?.[1] ?? 'HEAD';
  const shared = [branch, 'packed-refs', 'config', 'reftable/tables.list'].map((name) => path.join(common, name));
  return [...unborn, found, path.join(own, 'HEAD'), ...shared];
}

interface Assets {
  targets?: Record<string, Record<string, Record<string, unknown>>>;
  libraries?: Record<string, { type: string; path: string; files?: string[] }>;
  packageFolders?: Record<string, unknown>;
  project?: {
    restore?: { configFilePaths?: string[] };
    frameworks?: Record<string, { dependencies?: Record<string, { version?: string }> }>;
  };
}

export interface Packages {
  files: string[];
  folders: string[];
  configurations: string[];
  /** One whose version has a `*`. */
  floating: string | undefined;
}

const usedAssets = ['compile', 'runtime', 'native', 'runtimeTargets', 'contentFiles'];

export function packagesOf({ assetsFile }: Description): Packages {
  const {
    targets = {},
    libraries = {},
    packageFolders = {},
    project,
  } = JSON.parse(textOf(assetsFile) || '{}') as Assets;
  const folders = Object.keys(packageFolders).map((folder) => path.resolve(folder) + path.sep);
  const ofLibraries = Object.entries(libraries).flatMap(([name, { type, path: place, files = [] }]) => {
    if (type !== 'package') return [];
    const used = Object.values(targets).flatMap((target) =>
      usedAssets.flatMap((kind) => Object.keys(target[name]?.[kind] ?? {})),
    );
    const others = files.filter((file) => /^analyzers\/.*(?<!\.resources)\.dll$|\.sha512$/.test(file));
    const folder = folders.find((each) => kindOf(path.join(each, place))) ?? '';
    return [...used, ...others].map((file) => path.join(folder, place, file));
  });
  // Targeting packs and app hosts are listed only here.
  const { expectedPackageFiles = [] } = JSON.parse(
    textOf(path.join(path.dirname(assetsFile), 'project.nuget.cache')) || '{}',
  ) as { expectedPackageFiles?: string[] };
  const dependencies = Object.values(project?.frameworks ?? {}).flatMap((each) =>
    Object.entries(each.dependencies ?? {}),
  );
  return {
    files: [...ofLibraries, ...expectedPackageFiles],
    folders,
    configurations: project?.restore?.configFilePaths ?? [],
    floating: dependencies.find(([, { version }]) => version?.includes('*'))?.[0],
  };
}

/** One that names further files or variables, or asks for targets. */
export const openEndedResponseFile = (project: Description): string | undefined =>
  responseFiles(project).find((file) =>
    /(^|\s)"?(@|[-/]-?(t|target):)|%\w+%/i.test(textOf(file).replace(/^\s*#.*/gm, '')),
  );

/** What the SDK has noted as written by the project's builds, for its `Clean`. */
export const listedOutputs = ({ listOfOutputs, assembly }: Description): string[] =>
  assembly
    ? [
        assembly,
        ...textOf(listOfOutputs)
          .split(/\r?\n/)
          .filter((line) => path.isAbsolute(line)),
      ]
    : [];
