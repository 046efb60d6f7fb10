import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import type { Streams } from './streams';
import type { Tables } from './tables';
import { Table, type Token, tokenOf } from './tokens';

/** No row of any PDB. */
export const editedDocument = tokenOf(Table.Document, 0);

/** A source file, as the compiler saw it. */
export interface Document {
  /** `editedDocument` for one that has come of an edit. */
  readonly token: Token;
  /** The text of such a document, where a source generator has written it. */
  readonly generated?: Buffer;
  readonly path: string;
  readonly hashAlgorithm: 'md5' | 'sha1' | 'sha256' | 'sha384' | 'sha512' | undefined;
  readonly hash: Buffer;
  readonly language: 'csharp' | 'fsharp' | 'vb' | undefined;
}

const hashAlgorithms = new Map<string, Document['hashAlgorithm']>([
  ['406ea660-64cf-4c82-b6f0-42d48172a799', 'md5'],
  ['ff1816ec-aa5e-4d10-87f7-6f4963833460', 'sha1'],
  ['8829d00f-11b8-4213-878b-770e8597ac16', 'sha256'],
  ['d99cfeb1-8c43-444a-8a6c-b61269d2a0bf', 'sha384'],
  ['ef2d1afc-6550-46d6-b14b-d70afe9a5566', 'sha512'],
]);

const languages = new Map<string, Document['language']>([
  ['3f5162f8-07c6-11d3-9053-00c04fa302a1', 'csharp'],
  ['ab4f38c9-b6e6-43ba-be3b-58080b2ccce3', 'fsharp'],
  ['3a12d0b8-c26c-11d0-b442-00a0244a1dd2', 'vb'],
]);

/** The longest path of any system. A path is made of shared parts, so a small blob could expand to a huge one. */
const maxPathLength = 32_767;

export function readDocument({ Document: rows }: Tables, streams: Streams, token: Token): Document {
  return {
    token,
    path: decodePath(rows.blob(token, 'name'), streams),
    hashAlgorithm: hashAlgorithms.get(rows.guid(token, 'hashAlgorithm')),
    hash: rows.blob(token, 'hash'),
    language: languages.get(rows.guid(token, 'language')),
  };
}

function decodePath(blob: Buffer, streams: Streams): string {
  const reader = new ByteReader(blob);
  const separator = reader.u8();
  let length = 0;
  const parts = reader.untilEnd(() => {
    const part = streams.blob(reader.compressed()).toString('utf8');
    length += part.length + 1;
    if (length > maxPathLength) throw damagedMetadata('the path of a source file is too long');
    return part;
  });
  return parts.join(separator === 0 ? '' : String.fromCharCode(separator));
}
