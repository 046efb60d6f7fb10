import { statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors/failure';
import { unreadableAssembly } from '../../errors/symbols';
import { PeImage } from '../../metadata/pe-image';
import type { PortablePdb } from '../../metadata/portable-pdb';
import { FileSource } from '../../symbols/file-source';
import type { Place } from '../../symbols/report';
import type { SymbolStores } from '../../symbols/stores';
import { SymbolSearch } from '../../symbols/symbol-search';

/** What the search finds for a dll that no program has loaded. */
export interface FileReport {
  symbolStatus: string;
  places: Place[];
  /** Where its source would come from. Nothing is fetched to tell. */
  source?: 'Source Link' | 'embedded';
}

export async function reportOnFile(file: string, stores: SymbolStores): Promise<FileReport> {
  using bytes = open(file);
  const search = new SymbolSearch({ name: path.basename(file), path: file, image: new PeImage(bytes) }, stores);
  await search.download(() => 0);
  const { status, places, pdb } = search;
  return { symbolStatus: status, places, source: pdb && attempt(() => sourceOf(pdb, stores)) };
}

function open(file: string): FileSource {
  try {
    // A folder would open, and a pipe would block.
    if (!statSync(file).isFile()) throw new Error('it is not a file');
    return new FileSource(file);
  } catch (error) {
    throw unreadableAssembly(file, error as Error);
  }
}

/** Most PDBs embed the few files that the build generated, so it is the greater part that counts. */
function sourceOf(pdb: PortablePdb, { sources }: SymbolStores): FileReport['source'] {
  const others = pdb.documents.filter((document) => !sources.embedded(pdb, document));
  if (others.some((document) => sources.linked(pdb, document))) return 'Source Link';
  return others.length < pdb.documents.length / 2 ? 'embedded' : undefined;
}
