/**
 * MSBuild keeps an output that is newer than its inputs. So it misses a file that is restored to an older date, most
 * changes of a property, and what another build has left. Removing those outputs has it make them again.
 */
import { rmSync } from 'node:fs';
import path from 'node:path';
import { statOf } from '../../files';
import { type Changes, isIn, type ProjectState } from './project-state';
import type { Description } from './recorder';
import { isCopy, stampOf } from './stamps';
import { listedOutputs } from './tool-inputs';

const compiledFile = /\.(dll|exe|pdb|so|dylib)$/i;
const manifestFile = /\.(deps|runtimeconfig|staticwebassets\.\w+)\.json$/i;

const appHostOf = ({ assembly }: Description): string => assembly.replace(/\.dll$/, '');

/** Anything else in the output folder is content, which the program may have written to. */
function isGenerated(project: Description, output: string): boolean {
  if (isIn(project.intermediateFolder, output)) return true;
  const isOfKind = compiledFile.test(output) || manifestFile.test(output) || output === appHostOf(project);
  return isOfKind && isIn(project.outputFolder, output);
}

/** The reference assembly is replaced only if it differs, which spares the projects that refer to this one. */
const allGenerated = (project: Description): string[] =>
  listedOutputs(project).filter(
    (output) => isGenerated(project, output) && !isIn(path.join(project.intermediateFolder, 'ref'), output),
  );

/** Content is also copied for each project that refers to its own. */
function copiesOf({ copied, copyNames }: Description, all: ProjectState[]): { source: string; copy: string }[] {
  return all.flatMap(({ description: user }) => {
    const outputs = new Set(user.isBuilt ? listedOutputs(user) : []);
    return copied
      .map((source, index) => ({ source, copy: path.join(user.outputFolder, copyNames[index] ?? '') }))
      .filter(({ source, copy }) => copy !== source && outputs.has(copy));
  });
}

/** The copies of a referenced assembly are taken for good if their size and date are its own. */
const copiedAssemblies = (all: ProjectState[]): string[] =>
  all.flatMap(({ description: user, outputs }) =>
    Object.keys(outputs).filter(
      (output) => user.isBuilt && isIn(user.outputFolder, output) && compiledFile.test(output),
    ),
  );

export function outdatedOutputs(state: ProjectState, changes: Changes, all: ProjectState[]): string[] {
  const { description: project } = state;
  if (!project.isBuilt) return [];
  const altered = changes.alteredOutputs.filter((output) => isGenerated(project, output));
  const standsAlone = (output: string): boolean => compiledFile.test(output) || output === appHostOf(project);
  const outdated = changes.isHidden || !altered.every(standsAlone) ? [...altered, ...allGenerated(project)] : altered;
  if (!changes.isHidden && !changes.ofEvaluation) return outdated;

  const untouched = copiesOf(project, all).filter(({ source, copy }) => {
    const original = state.inputs[source]?.[1];
    return Array.isArray(original) ? isCopy(stampOf(copy), original) : isUnwritten(copy);
  });
  return [...outdated, ...untouched.map(({ copy }) => copy), ...(changes.ofAssemblies ? copiedAssemblies(all) : [])];
}

/** A copy gets the date of its original. Writing to a file sets both of its times alike. */
function isUnwritten(file: string): boolean {
  const stats = statOf(file);
  return stats !== undefined && stats.ctimeMs - stats.mtimeMs > 500;
}

/** For a project with no record, after a build that has kept older outputs: a file's own times show that it was put back. */
export function outdatedWithoutRecord(state: ProjectState, startMs: number, all: ProjectState[]): string[] {
  const { description: project } = state;
  if (!project.isBuilt) return [];
  const changedMs = (file: string): number => statOf(file)?.ctimeMs ?? Infinity;
  const inputs = Object.entries(state.inputs).filter(([, [role]]) => role !== 'commit' && role !== 'restored');
  const putBack = new Set(inputs.map(([input]) => input).filter(isUnwritten));
  const lastMs = Math.min(
    startMs,
    [...putBack].reduce((last, input) => Math.max(last, changedMs(input)), 0),
  );
  const isKept = (output: string): boolean => changedMs(output) < lastMs;
  const generated = allGenerated(project);
  const copies = copiesOf(project, all).filter(({ source, copy }) => putBack.has(source) && isKept(copy));
  return [...(generated.some(isKept) ? generated : []), ...copies.map(({ copy }) => copy).filter(isUnwritten)];
}

/** False if one stays, as on Windows a running program's files do. */
export function removeOutputs(outputs: string[], all: ProjectState[]): boolean {
  // These can lie in an output folder, and this build would not make them again.
  const given = new Set(
    all.flatMap(({ description: { references, sources, isBuilt, assembly } }) => [
      ...references,
      ...sources,
      isBuilt ? '' : assembly,
    ]),
  );
  const stays = (output: string): boolean => {
    try {
      rmSync(output, { force: true });
      return false;
    } catch {
      return true;
    }
  };
  return outputs.filter((output) => !given.has(output) && stays(output)).length === 0;
}
