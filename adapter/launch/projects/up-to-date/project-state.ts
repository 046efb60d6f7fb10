/** One project's inputs and outputs as a build has left them, and how they have changed since. */
import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { statOf } from '../../files';
import type { Description } from './recorder';
import { folded, hasChangedSince, isCopy, isIn, isSameStamp, kindOf, namesIn, stampOf, type Stamp } from './stamps';
import * as tools from './tool-inputs';
import { digestOfToolVariables, digestOfVariables } from './variables';

/**
 * | Role       | MSBuild notices a change | It can change the description |
 * | ---------- | ------------------------ | ----------------------------- |
 * | `source`   | If the file is newer     | No                            |
 * | `import`   | If the file is newer     | Yes                           |
 * | `setting`  | Not always               | Yes                           |
 * | `restored` | Yes                      | Yes                           |
 * | `commit`   | Yes                      | No                            |
 */
type Role = 'source' | 'import' | 'setting' | 'restored' | 'commit';

export interface ProjectState {
  description: Description;
  inputs: Record<string, [Role, Stamp]>;
  outputs: Record<string, Stamp>;
  installation: Record<string, string[]>;
  /** When the last output was written, by the file system's clock. */
  builtMs: number;
  salt: string;
  variables: string;
  tools: string;
  /** What makes every launch build, such as `the target Generate of App.csproj`. */
  unknownInput: string | undefined;
}

export interface Changes {
  /** The inputs as they are now. */
  stamps: Map<string, Stamp>;
  alteredOutputs: string[];
  any: boolean;
  /** A wildcard may find other files. */
  ofFolders: boolean;
  /** The project may have other properties, or other projects. */
  ofEvaluation: boolean;
  /** MSBuild, which goes by dates, could take outdated outputs for good. */
  isHidden: boolean;
  /** The compiler's server would too, as it keeps assemblies by their dates. */
  ofAssemblies: boolean;
}

export interface Build {
  dotnet: string;
  startMs: number;
  /** The files that all its projects have written, folded. */
  outputs: ReadonlySet<string>;
  /** The assemblies of all its projects, and those that they refer to by their paths. */
  assemblies: string[];
  /** The inputs that were known before it started. */
  stampsBefore: ReadonlyMap<string, Stamp>;
}

/** An editor's design-time builds rewrite these, and no program reads them. */
const scratchFile = /\.(cache|cache\.json|Up2Date|CopyComplete|cs|vb|fs|editorconfig|sourcelink\.json)$/i;
const importFile = /\.(props|targets)$/i;

/** A year can be part of a copyright. */
const variablesOf = ({ variables }: Description, salt: string): string =>
  digestOfVariables(`${salt} ${new Date().getFullYear()}`, variables).toString('hex');
const toolsOf = (dotnet: string, salt: string): string =>
  digestOfToolVariables(`${salt} ${realpathSync(dotnet)}`).toString('hex');

export function stateAfter(build: Build, description: Description, isNewDescription: boolean): ProjectState {
  const { file, intermediateFolder, assetsFile } = description;
  const packages = tools.packagesOf(description);
  const restoreFolder = assetsFile && path.dirname(assetsFile);
  const isRestored = (input: string): boolean =>
    input === assetsFile || /\.nuget\.g\.\w+$|[\\/]packages\.([^\\/]+\.)?lock\.json$/.test(input);
  const isWritten = (input: string): boolean => build.outputs.has(folded(input)) || isIn(intermediateFolder, input);
  // It is read at each launch.
  const otherFiles = description.otherFiles.filter((input) => !/[\\/]launchSettings\.json$/.test(input));
  const groups: [Role, string[]][] = [
    ['commit', tools.gitFiles(description)],
    ['setting', [...otherFiles.filter((input) => !isWritten(input)), ...tools.settingsFiles(description)]],
    ['setting', [...packages.files, ...packages.configurations, ...tools.linkedResources(description)]],
    ['restored', [assetsFile, path.join(path.dirname(file), 'packages.lock.json')].filter(Boolean)],
    ['source', description.sources],
    ['import', description.imports],
  ];
  const inputs: ProjectState['inputs'] = {};
  for (const [role, files] of groups) {
    for (const input of files) {
      const isOfRestore = isRestored(input) || packages.folders.some((folder) => input.startsWith(folder));
      const stamp = isOfRestore && isNewDescription ? stampOf(input) : settledStamp(input, build);
      inputs[input] = [isRestored(input) ? 'restored' : role, stamp];
    }
  }

  const isScratch = (output: string): boolean => isIn(intermediateFolder, output) && scratchFile.test(output);
  const written = tools.listedOutputs(description).filter((output) => !isScratch(output));
  const copies = copiesIn(description.outputFolder, [...build.assemblies, ...packages.files]);
  const outputs = Object.fromEntries([...written, ...copies].map((output) => [output, stampOf(output)]));
  const installed = tools.installationFolders(description, realpathSync(build.dotnet));
  const responseFile = tools.openEndedResponseFile(description);
  const folders = Object.entries(description.folders).map(([folder, names]) => [
    folder,
    folder === restoreFolder ? names.filter((name) => importFile.test(name)) : names,
  ]);
  const salt = randomUUID();
  return {
    description: { ...description, folders: Object.fromEntries(folders) as Description['folders'] },
    inputs,
    outputs,
    installation: Object.fromEntries(installed.map((folder) => [folder, namesIn(folder)])),
    builtMs: Object.values(outputs).reduce(
      (last, stamp) => (Array.isArray(stamp) ? Math.max(last, stamp[2]) : last),
      0,
    ),
    salt,
    variables: variablesOf(description, salt),
    tools: toolsOf(build.dotnet, salt),
    unknownInput:
      description.customStep ??
      (packages.floating && `the floating version of ${packages.floating}`) ??
      (responseFile && `the options in ${responseFile}`),
  };
}

/** The SDK lists the copy of a reference among the outputs only if it lies under the project's folder. */
function copiesIn(folder: string, originals: string[]): string[] {
  const all = new Set(originals.flatMap((file) => [file, file.replace(/\.dll$/, '.pdb')]));
  const names = new Set(folder ? namesIn(folder) : []);
  return [...all].flatMap((original) => {
    const copy = path.join(folder, path.basename(original));
    return names.has(path.basename(copy)) && !all.has(copy) && isCopy(stampOf(copy), stampOf(original)) ? copy : [];
  });
}

/** The build may have read a file that changed meanwhile in either form. */
function settledStamp(input: string, { startMs, stampsBefore }: Build): Stamp {
  const [stamp, before] = [stampOf(input), stampsBefore.get(input)];
  if (before && !isSameStamp(before, stamp)) return 'unsettled';
  const stats = statOf(input);
  return stats?.isFile() && hasChangedSince(stats, startMs) ? 'unsettled' : stamp;
}

export function changesSince(state: ProjectState, dotnet: string): Changes {
  const { description, builtMs, salt } = state;
  const alteredOutputs = Object.entries(state.outputs).flatMap(([output, stamp]) =>
    isSameStamp(stamp, stampOf(output)) ? [] : output,
  );
  const changes: Changes = {
    stamps: new Map(),
    alteredOutputs,
    any: alteredOutputs.length > 0,
    ofFolders: false,
    ofEvaluation: false,
    isHidden: false,
    ofAssemblies: false,
  };
  const note = (kinds: Partial<Record<'ofFolders' | 'ofEvaluation' | 'isHidden' | 'ofAssemblies', boolean>>): void => {
    changes.any = true;
    for (const kind of Object.keys(kinds) as (keyof typeof kinds)[]) changes[kind] ||= kinds[kind] === true;
  };

  for (const [input, [role, before]] of Object.entries(state.inputs)) {
    const now = stampOf(input);
    changes.stamps.set(input, now);
    if (isSameStamp(before, now)) continue;
    const isNewer = Array.isArray(before) && Array.isArray(now) && now[1] > Math.max(builtMs, before[1]);
    const isHidden = role === 'setting' || (!isNewer && (role === 'source' || role === 'import'));
    const ofEvaluation = role !== 'source' && role !== 'commit';
    note({ isHidden, ofEvaluation, ofAssemblies: isHidden && /\.(dll|exe)$/i.test(input) });
  }

  const restoreFolder = path.dirname(description.assetsFile);
  for (const [folder, before] of Object.entries(description.folders)) {
    const now = namesIn(folder).filter((name) => folder !== restoreFolder || importFile.test(name));
    const known = new Set(before);
    const added = now.filter((name) => !known.has(name));
    if (added.length === 0 && now.length === before.length) continue;
    const isHidden = added.some((name) => {
      const stats = statOf(path.join(folder, name));
      return !stats?.isFile() || stats.mtimeMs <= builtMs;
    });
    note({ ofFolders: true, isHidden, ofEvaluation: added.some((name) => importFile.test(name)) });
  }

  const hasOtherSurroundings =
    description.unsettledPath !== null ||
    state.variables !== variablesOf(description, salt) ||
    Object.entries(description.probes).some(([probed, kind]) => kindOf(probed) !== kind) ||
    Object.entries(state.installation).some(([folder, names]) => String(namesIn(folder)) !== String(names));
  if (hasOtherSurroundings) note({ ofEvaluation: true, isHidden: true });
  if (state.tools !== toolsOf(dotnet, salt)) note({ ofEvaluation: true });
  return changes;
}
