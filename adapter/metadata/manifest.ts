import { createHash } from 'node:crypto';
import { notAnAssembly } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import { lazy } from './memo';
import { type ByteSource, readDirectory, readPeHeaders } from './pe-headers';
import type { PeImage } from './pe-image';
import { stringResources } from './resources';
import { Streams } from './streams';
import { readTables } from './tables';
import { rowOf } from './tokens';

const CliHeader = { metadata: 8, resources: 24 } as const;

/** What an assembly says of itself, beyond its types. */
export interface Manifest {
  /** In hexadecimal. Nothing for an assembly without a strong name. */
  readonly publicKeyToken: string | undefined;
  /** Those of all its embedded `.resources` files, by name. */
  readonly strings: () => ReadonlyMap<string, string>;
}

export function readManifest(source: ByteSource, image: PeImage): Manifest {
  const cli = readPeHeaders(source)?.cli;
  if (!cli) throw notAnAssembly();
  const directory = (offset: number): Buffer => {
    const found = readDirectory(new ByteReader(image.bytesAt(cli.rva + offset, 8)));
    return found ? image.bytesAt(found.rva, found.size) : Buffer.alloc(0);
  };
  const { Assembly: assemblies, ManifestResource: rows } = readTables(new Streams(directory(CliHeader.metadata)));
  const [key] = assemblies.all().map((row) => assemblies.blob(row, 'publicKey'));
  const embedded = rows
    .all()
    .filter((row) => rowOf(rows.reference(row, 'implementation')) === 0)
    .map((row) => rows.number(row, 'offset'));
  return {
    publicKeyToken: key?.length
      ? createHash('sha1').update(key).digest().subarray(-8).reverse().toString('hex')
      : undefined,
    strings: lazy(() => {
      const resources = directory(CliHeader.resources);
      const files = embedded.map((offset) => new ByteReader(resources, offset)).map((file) => file.bytes(file.u32()));
      return new Map(files.flatMap((file) => [...stringResources(file)]));
    }),
  };
}
