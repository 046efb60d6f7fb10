// The table stream (ECMA-335 II.24.2.6) stores no offsets. A cell is two bytes or four by the size of what it refers to,
// so the place of every table follows from the row counts and heap sizes in the header. Only that is worked out here.

import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import { schema, type ColumnOf, type ColumnType } from './schema';
import type { Streams } from './streams';
import { TableRows, tagBitsOf, type Column } from './table-rows';
import { maxRow, Table, type TableName } from './tokens';

export type Tables = { readonly [Name in TableName]: TableRows<Name> };

/** By table number. */
type RowCounts = ReadonlyMap<number, number>;

const HeapFlag = { string: 0x01, guid: 0x02, blob: 0x04, extraData: 0x40 } as const;

const sortKeys: { [Name in TableName]?: ColumnOf<Name> } = {
  InterfaceImpl: 'type',
  Constant: 'parent',
  CustomAttribute: 'parent',
  ClassLayout: 'type',
  FieldLayout: 'field',
  MethodSemantics: 'association',
  MethodImpl: 'type',
  FieldRva: 'field',
  NestedClass: 'nested',
  GenericParam: 'owner',
  LocalScope: 'method',
  StateMachineMethod: 'moveNext',
  CustomDebugInformation: 'parent',
};

/** A PDB refers to rows of its assembly, whose counts it gives as `foreignCounts`. */
export function readTables(streams: Streams, foreignCounts: RowCounts = new Map()): Tables {
  const stream = streams.named('#~') ?? streams.named('#-');
  if (!stream) throw damagedMetadata('the metadata has no tables');
  const reader = new ByteReader(stream.bytes, 6);
  const heapFlags = reader.u8();
  const present = reader.skip(1).u64();
  const sorted = reader.u64();
  const counts = readRowCounts(reader, present);
  if (heapFlags & HeapFlag.extraData) reader.skip(4);

  const allCounts = new Map([...counts, ...foreignCounts]);
  const tables = (Object.keys(Table) as TableName[]).map((name) => {
    const count = counts.get(Table[name]) ?? 0;
    const { columns, rowSize } = layOutRow(name, (type) => isWide(type, streams.isDelta, heapFlags, allCounts));
    const sortedBy = hasBit(sorted, Table[name]) ? sortKeys[name] : undefined;
    const bytes = reader.bytes(count * rowSize);
    return [name, new TableRows(name, { bytes, count, rowSize, columns, sortedBy }, streams)];
  });
  return Object.fromEntries(tables) as Tables;
}

/** One count for each table whose bit is set in `present`. */
export function readRowCounts(reader: ByteReader, present: bigint): RowCounts {
  const counts = new Map<number, number>();
  let unknown = present;
  for (const table of Object.values(Table).filter((table) => hasBit(present, table))) {
    const count = reader.u32();
    if (count > maxRow) throw damagedMetadata('a table has too many rows');
    counts.set(table, count);
    unknown ^= 1n << BigInt(table);
  }
  if (unknown !== 0n) throw damagedMetadata('the metadata has a table of an unknown kind');
  return counts;
}

function hasBit(mask: bigint, bit: number): boolean {
  return ((mask >> BigInt(bit)) & 1n) === 1n;
}

function layOutRow(name: TableName, isWide: (type: ColumnType) => boolean) {
  const columns: Record<string, Column> = {};
  let rowSize = 0;
  for (const [column, type] of Object.entries<ColumnType>(schema[name])) {
    const size = isWide(type) ? 4 : 2;
    columns[column] = { offset: rowSize, size, targets: typeof type === 'string' ? [] : type };
    rowSize += size;
  }
  return { columns, rowSize };
}

export function isWide(type: ColumnType, isDelta: boolean, heapFlags: number, counts: RowCounts): boolean {
  if (type === 'u16' || type === 'u32') return type === 'u32';
  if (isDelta) return true;
  if (typeof type === 'string') return (heapFlags & HeapFlag[type]) !== 0;
  const narrowLimit = 1 << (16 - tagBitsOf(type));
  return type.some((target) => target !== undefined && (counts.get(Table[target]) ?? 0) >= narrowLimit);
}
