import { createHash } from 'node:crypto';
import { notAnAssembly } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import { memo } from './memo';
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
  readonly embeds: (file: string) => boolean;
  /** Those of an embedded `.resources` file, by name. */
  readonly strings: (file: string) => ReadonlyMap<string, string>;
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
  const embedded = new Map(
    rows
      .all()
      .filter((row) => rowOf(rows.reference(row, 'implementation')) === 0)
      .map((row) => [rows.string(row, 'name'), rows.number(row, 'offset')]),
  );
  return {
    publicKeyToken: key?.length
      ? createHash('sha1').update(key).digest().subarray(-8).reverse().toString('hex')
      : undefined,
    embeds: (file) => embedded.has(file),
    strings: memo((file: string) => {
      const offset = embedded.get(file);
      const reader = offset === undefined ? undefined : new ByteReader(directory(CliHeader.resources), offset);
      return new Map(reader ? stringResources(reader.bytes(reader.u32())) : []);
    }),
  };
}
