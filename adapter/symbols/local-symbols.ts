import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { asFailure } from '../errors/failure';
import type { PeImage } from '../metadata/pe-image';
import { PortablePdb } from '../metadata/portable-pdb';

/** A module's symbols, or why it has none. */
export type SymbolSearch = { pdb: PortablePdb; from: string } | { pdb: undefined; reason: string };

function candidates(modulePath: string | undefined, buildPath: string): string[] {
  const name = path.win32.basename(buildPath);
  const beside = modulePath ? [path.join(path.dirname(modulePath), name), modulePath.replace(/\.\w+$/, '.pdb')] : [];
  return [...new Set([...beside, buildPath])].filter((file) => path.isAbsolute(file) && existsSync(file));
}

/** Looks beside the module, where the compiler wrote the PDB, and in the module itself. */
export function findLocalSymbols(image: PeImage, modulePath: string | undefined): SymbolSearch {
  const { codeView } = image;
  if (!codeView) return { pdb: undefined, reason: 'it was built without them' };
  if (!codeView.isPortable)
    return { pdb: undefined, reason: 'it was built with a Windows PDB, which is not supported' };

  let reason = `${path.win32.basename(codeView.path)} was not found`;
  const sources = [
    ...candidates(modulePath, codeView.path).map((file) => ({ from: file, read: () => readFileSync(file) })),
    { from: 'the embedded PDB', read: () => image.embeddedPdb() },
  ];
  for (const { from, read } of sources) {
    try {
      const bytes = read();
      const pdb = bytes && new PortablePdb(bytes);
      if (pdb?.id.equals(codeView.pdbId)) return { pdb, from };
      if (pdb) reason = `${from} belongs to another build`;
    } catch (error) {
      reason = `${from} cannot be read (${error instanceof Error ? error.message : asFailure(error).message})`;
    }
  }
  return { pdb: undefined, reason };
}
