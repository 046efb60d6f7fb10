// Writes metadata (ECMA-335 II.24) in the form that may have tables of pointers.
import { type ColumnType, schema } from './schema';
import { tagBitsOf } from './table-rows';
import { isWide } from './tables';
import { Table, type TableName } from './tokens';

/** The cells of each row of each table. */
export type Rows = Record<TableName, number[][]>;

/** The tables that readers need in order of a column. Each comes after those of them that it refers to. */
const sortKeys = {
  GenericParam: 'owner',
  GenericParamConstraint: 'owner',
  InterfaceImpl: 'type',
  DeclSecurity: 'parent',
  Constant: 'parent',
  FieldMarshal: 'parent',
  ClassLayout: 'type',
  FieldLayout: 'field',
  MethodSemantics: 'association',
  MethodImpl: 'type',
  ImplMap: 'member',
  FieldRva: 'field',
  NestedClass: 'nested',
  CustomAttribute: 'parent',
} as const;

const wideHeaps = 0x07;
const typesOf = (name: TableName): ColumnType[] => Object.values<ColumnType>(schema[name]);
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)]);
const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
const maskOf = (names: string[]): Buffer =>
  Buffer.from(
    BigUint64Array.of(names.reduce((mask, name) => mask | (1n << BigInt(Table[name as TableName])), 0n)).buffer,
  );

/** A row whose key refers to nothing is an attribute that an edit has taken away, and is left out. */
function sorted(unsorted: Rows): Rows {
  const rows = { ...unsorted };
  const newNumbers = new Map<TableName | undefined, Map<number, number>>();
  const renumbered = (cell: number, type: ColumnType | undefined): number => {
    if (typeof type !== 'object') return cell;
    const bits = tagBitsOf(type);
    const tag = cell & ((1 << bits) - 1);
    return ((newNumbers.get(type[tag])?.get(cell >>> bits) ?? cell >>> bits) << bits) | tag;
  };
  for (const [name, key] of Object.entries(sortKeys) as [TableName, string][]) {
    const [types, at] = [typesOf(name), Object.keys(schema[name]).indexOf(key)];
    const keyBits = tagBitsOf(types[at] as TableName[]);
    const entries = rows[name]
      .map((cells, index) => ({
        number: index + 1,
        cells: cells.map((cell, column) => renumbered(cell, types[column])),
      }))
      .filter(({ cells }) => (cells[at] ?? 0) >>> keyBits !== 0)
      .sort((one, other) => (one.cells[at] ?? 0) - (other.cells[at] ?? 0));
    rows[name] = entries.map(({ cells }) => cells);
    newNumbers.set(name, new Map(entries.map(({ number }, index) => [number, index + 1])));
  }
  return rows;
}

function tableStream(rows: Rows): Buffer {
  const present = (Object.keys(Table) as TableName[]).filter((name) => rows[name].length > 0);
  const counts = new Map<number, number>(present.map((name) => [Table[name], rows[name].length]));
  const tables = present.map((name) => {
    const sizes = typesOf(name).map((type): number => (isWide(type, false, wideHeaps, counts) ? 4 : 2));
    const bytes = Buffer.alloc(rows[name].length * sizes.reduce((sum, size) => sum + size));
    let position = 0;
    for (const cells of rows[name]) {
      for (const [column, size] of sizes.entries()) position = bytes.writeUIntLE(cells[column] ?? 0, position, size);
    }
    return bytes;
  });
  const header = [Buffer.from([0, 0, 0, 0, 2, 0, wideHeaps, 1]), maskOf(present), maskOf(Object.keys(sortKeys))];
  return Buffer.concat([...header, words(...counts.values()), ...tables]);
}

/** The signature and the version are taken from `model`, which is other metadata. */
export function writeMetadata(model: Buffer, rows: Rows, heaps: Record<string, Buffer>): Buffer {
  const streams = Object.entries({ '#-': tableStream(sorted(rows)), ...heaps }).map(([name, bytes]) => ({
    name: padded(Buffer.from(`${name}\0`)),
    bytes: padded(bytes),
  }));
  const root = Buffer.concat([model.subarray(0, 16 + model.readUInt32LE(12)), words(streams.length << 16)]);
  let offset = streams.reduce((sum, { name }) => sum + 8 + name.length, root.length);
  const headers = streams.flatMap(({ name, bytes }) => [
    words((offset += bytes.length) - bytes.length, bytes.length),
    name,
  ]);
  return Buffer.concat([root, ...headers, ...streams.map(({ bytes }) => bytes)]);
}
