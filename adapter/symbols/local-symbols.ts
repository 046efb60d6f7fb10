import path from 'node:path';
import { Failure } from '../errors/failure';
import { codeOf, placeNotes } from '../errors/symbols';
import type { Manifest } from '../metadata/manifest';
import type { PeImage } from '../metadata/pe-image';
import type { PortablePdb } from '../metadata/portable-pdb';
import { readIfFile } from './files';
import type { Place } from './report';
import type { SymbolCache } from './symbol-cache';
import type { WantedPdb } from './wanted-pdb';

/** What symbols are looked for: a loaded module, or a dll on disk. */
export interface Assembly {
  readonly name: string;
  readonly path: string | undefined;
  readonly image: PeImage;
  readonly manifest?: Manifest;
}

export interface Finding {
  place: Place;
  pdb?: PortablePdb;
  /** Where the PDB lies on this machine, if it is a file. */
  file?: string;
}

/** `open` gives the PDB, or why the file does not match, or nothing if there is no file. */
export function lookAt(location: string, open: () => PortablePdb | string | undefined, absence?: string): Finding {
  let found;
  try {
    found = open();
  } catch (error) {
    found = error instanceof Failure ? placeNotes.notPdb : placeNotes.unreadable(codeOf(error));
  }
  if (found === undefined) return { place: { location, outcome: 'missing', reason: absence ?? placeNotes.noFile } };
  if (typeof found === 'string') return { place: { location, outcome: 'rejected', reason: found } };
  return { place: { location, outcome: 'loaded' }, pdb: found };
}

/**
 * A file that has been altered is still taken, as a tool may have rewritten it on purpose. The `Place` notes the
 * mismatch.
 */
function lookAtFile(file: string, wanted: WantedPdb): Finding {
  let bytes: Buffer | undefined;
  const { place, pdb } = lookAt(file, () => (bytes = readIfFile(file)) && wanted.open(bytes));
  const isAltered = pdb && bytes && wanted.isAltered(pdb, bytes);
  return { file, pdb, place: isAltered ? { ...place, reason: placeNotes.altered } : place };
}

/** Looks in each place on this machine in turn, for as long as the caller asks for more. */
export function* localFindings(
  assembly: Assembly,
  wanted: WantedPdb,
  further: { folders: string[]; cache: SymbolCache; mayOpen: (file: string) => boolean } | undefined,
): Generator<Finding> {
  const { name, key, buildPath } = wanted;
  const dll = assembly.path === undefined ? undefined : path.parse(assembly.path);
  const files = new Set([
    ...(dll ? [path.join(dll.dir, name), path.join(dll.dir, `${dll.name}.pdb`)] : []),
    ...(path.isAbsolute(buildPath) && further?.mayOpen(buildPath) ? [buildPath] : []),
    // A search folder holds PDBs side by side, or as a server does.
    ...(further?.folders ?? []).flatMap((folder) => [[name], key ?? [name]].map((end) => path.join(folder, ...end))),
  ]);
  for (const file of files) yield lookAtFile(file, wanted);
  const openEmbedded = (): PortablePdb | string | undefined => {
    const bytes = assembly.image.embeddedPdb();
    return bytes && wanted.open(bytes);
  };
  yield lookAt(`the PDB embedded in ${assembly.name}`, openEmbedded, placeNotes.notEmbedded);
  if (!further || !key) return;
  const cached = further.cache.pdbFile(key);
  const openCached = (): PortablePdb | string | undefined => {
    const bytes = readIfFile(cached);
    return bytes && wanted.openDownloaded(bytes);
  };
  yield { file: cached, ...lookAt(`the cache, ${cached}`, openCached) };
}
