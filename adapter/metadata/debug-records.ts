// The records that compilers attach to a row of a PDB or its assembly ("custom debug information"), each kind under a GUID.

import { ByteReader } from './byte-reader';
import { inflate } from './inflate';
import type { Tables } from './tables';
import type { IlOffset, Token } from './tokens';

export interface AsyncInfo {
  /** The handler that the compiler wraps round an `async void` method or an async `Main`. */
  catchHandler: IlOffset | undefined;
  awaits: readonly { yieldOffset: IlOffset; resumeOffset: IlOffset }[];
}

export interface IlRange {
  start: IlOffset;
  end: IlOffset;
}

interface RecordKind<Value> {
  guid: string;
  decode(reader: ByteReader): Value;
}

export function debugRecordOf<Value>(tables: Tables, owner: Token, kind: RecordKind<Value>): Value | undefined {
  const rows = tables.CustomDebugInformation;
  const row = rows.referringTo('parent', owner).find((each) => rows.guid(each, 'kind') === kind.guid);
  return row === undefined ? undefined : kind.decode(new ByteReader(rows.blob(row, 'value')));
}

export const asyncStepping: RecordKind<AsyncInfo> = {
  guid: '54fd2ac5-e925-401a-9c2a-f94f171072f8',
  decode(reader) {
    const handlerPlusOne = reader.u32();
    const awaits = reader.untilEnd(() => {
      const offsets = { yieldOffset: reader.u32() as IlOffset, resumeOffset: reader.u32() as IlOffset };
      reader.compressed(); // The method that resumes, which is always this MoveNext.
      return offsets;
    });
    return { catchHandler: handlerPlusOne === 0 ? undefined : ((handlerPlusOne - 1) as IlOffset), awaits };
  },
};

export const hoistedLocalScopes: RecordKind<IlRange[]> = {
  guid: '6da9a61e-f8c7-4874-be62-68bc5630df71',
  decode: (reader) => reader.untilEnd(() => ilRange(reader.u32(), reader.u32())),
};

export const tupleElementNames: RecordKind<(string | undefined)[]> = {
  guid: 'ed9fdf71-8879-4747-8ed3-fe5ede3ce710',
  decode: (reader) => reader.untilEnd(() => reader.terminatedString() || undefined),
};

export const dynamicFlags: RecordKind<boolean[]> = {
  guid: '83c563c4-b4f3-47d5-b824-ba5441477ea8',
  decode: (reader) =>
    [...reader.rest()].flatMap((byte) => Array.from({ length: 8 }, (_, bit) => ((byte >> bit) & 1) === 1)),
};

export const sourceLinkJson: RecordKind<string> = {
  guid: 'cc110556-a091-4d38-9fec-25ab9a351a6a',
  // Unlike Buffer's own decoding, this drops a byte order mark, which JSON.parse would refuse.
  decode: (reader) => new TextDecoder().decode(reader.rest()),
};

/** Of the references that the compiler was given, the aliases of those that have any, by the name of the assembly. */
export const referenceAliases: RecordKind<Map<string, string[]>> = {
  guid: '7e4d4708-096e-4c5c-aeda-cb10ba6a740d',
  decode(reader) {
    const references = reader.untilEnd(() => {
      const [file, aliases] = [reader.terminatedString(), reader.terminatedString()];
      reader.skip(25); // Flags, a time stamp, a size and an MVID.
      return [file.replace(/\.(dll|exe)$/i, ''), aliases.split(',').filter(Boolean)] as const;
    });
    return new Map(references.filter(([, aliases]) => aliases.some((alias) => alias !== 'global')));
  },
};

export const sourceText: RecordKind<Buffer> = {
  guid: '0e8a571b-6926-466e-b4ad-8ab04611f5fe',
  decode(reader) {
    const inflatedSize = reader.i32();
    return inflatedSize === 0 ? reader.rest() : inflate(reader.rest(), inflatedSize);
  },
};

export function ilRange(start: number, length: number): IlRange {
  return { start: start as IlOffset, end: (start + length) as IlOffset };
}
