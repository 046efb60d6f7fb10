/**
 * MSBuild keeps an output that is newer than its inputs. So it misses a file that is restored to an older date, most
 * changes of a property, and what another build has left. Removing those outputs has it make them again.
 */
import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { PortablePdb } from '../../../metadata/portable-pdb';
import { statOf } from '../../files';
import type { Changes, ProjectState } from './project-state';
import type { Description } from './recorder';
import { folded, isCopy, isIn, isSameStamp, stampOf, unlessFailing } from './stamps';
import { listedOutputs } from './tool-inputs';

const compiledFile = /\.(dll|exe|pdb|so|dylib)$/i;
const manifestFile = /\.(deps|runtimeconfig|staticwebassets\.\w+)\.json$/i;

const isCompiled = ({ assembly }: Description, output: string): boolean =>
  compiledFile.test(output) || folded(`${output}.dll`) === folded(assembly);

/** Anything else in the output folder is content, which the program may have written to. */
function isGenerated(project: Description, output: string): boolean {
  if (isIn(project.intermediateFolder, output)) return true;
  return isIn(project.outputFolder, output) && (isCompiled(project, output) || manifestFile.test(output));
}

/**
 * Those that are made again only if their inputs are newer. Assemblies are copied whenever they differ. So is the
 * reference assembly, which spares the projects that refer to this one.
 */
function madeByDate(project: Description): string[] {
  const { intermediateFolder } = project;
  const isCopied = (output: string): boolean =>
    isIn(intermediateFolder, output) ? isIn(path.join(intermediateFolder, 'ref'), output) : isCompiled(project, output);
  return listedOutputs(project).filter((output) => isGenerated(project, output) && !isCopied(output));
}

/** Content is also copied for each project that refers to its own. */
function copiesOf({ copied, copyNames }: Description, all: ProjectState[]): { source: string; copy: string }[] {
  return all.flatMap(({ description: user }) => {
    const outputs = new Set(user.isBuilt ? listedOutputs(user).map(folded) : []);
    return copied
      .map((source, index) => ({ source, copy: path.join(user.outputFolder, copyNames[index] ?? '') }))
      .filter(({ source, copy }) => copy !== source && outputs.has(folded(copy)));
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
  const altered = changes.alteredOutputs.filter((output) => isGenerated(project, output));
  // The others are guarded by caches, which would have them left out.
  const isAllNeeded = changes.isHidden || !altered.every((output) => isCompiled(project, output));
  const outdated = isAllNeeded ? [...altered, ...madeByDate(project)] : altered;
  if (!changes.isHidden && !changes.ofEvaluation) return outdated;

  const untouched = copiesOf(project, all).filter(({ source, copy }) => {
    const original = state.inputs[source]?.[1] ?? 'missing';
    // Another build may have copied a version in between.
    return isCopy(stampOf(copy), original) || (!isSameStamp(original, stampOf(source)) && isUnwritten(copy));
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
  const changedMs = (file: string): number => statOf(file)?.ctimeMs ?? Infinity;
  const inputs = Object.entries(state.inputs).filter(([, [role]]) => role !== 'commit' && role !== 'restored');
  const putBack = new Set(inputs.map(([input]) => input).filter(isUnwritten));
  const lastMs = Math.min(
    startMs,
    [...putBack].reduce((last, input) => Math.max(last, changedMs(input)), 0),
  );
  const isKept = (output: string): boolean => changedMs(output) < lastMs;
  const generated = madeByDate(project);
  const copies = copiesOf(project, all).filter(({ source, copy }) => putBack.has(source) && isKept(copy));
  return [
    ...(generated.some(isKept) || isOfOtherSources(project, startMs) ? generated : []),
    ...copies.map(({ copy }) => copy).filter(isUnwritten),
  ];
}

/** As when a file was edited while someone else's build ran, or one that then failed. */
function isOfOtherSources({ assembly, sources }: Description, startMs: number): boolean {
  const pdb = assembly.replace(/\.\w+$/, '.pdb');
  if ((statOf(pdb)?.mtimeMs ?? Infinity) >= startMs) return false;
  const own = new Set(sources.map(folded));
  const differs = unlessFailing(() =>
    new PortablePdb(readFileSync(pdb)).documents.some(
      ({ path: source, hashAlgorithm, hash }) =>
        hashAlgorithm &&
        own.has(folded(source)) &&
        !createHash(hashAlgorithm).update(readFileSync(source)).digest().equals(hash),
    ),
  );
  return differs === true;
}

/** False if one stays, as on Windows a running program's files do. */
export function removeOutputs(outputs: string[], all: ProjectState[]): boolean {
  // These can lie in an output folder, and this build would not make them again.
  const given = new Set(
    all
      .flatMap(({ description: { references, sources, isBuilt, assembly } }) => [
        ...references,
        ...sources,
        isBuilt ? '' : assembly,
      ])
      .map(folded),
  );
  const stays = (output: string): boolean => {
    try {
      rmSync(output, { force: true });
      return false;
    } catch {
      return true;
    }
  };
  return outputs.filter((output) => !given.has(folded(output)) && stays(output)).length === 0;
}
