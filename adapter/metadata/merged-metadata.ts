// A module's metadata with its deltas merged in. The debugging library can write that too, but sorts its own copy as it
// does, after which the next delta changes the wrong rows.
//
// A delta's heaps continue those before it. Its rows replace or follow the module's, as its EncMap says, and its EncLog
// tells to which type or method each new member belongs.
import { tokensInDelta } from './delta';
import { type Rows, writeMetadata } from './metadata-writer';
import { schema } from './schema';
import { Streams } from './streams';
import type { TableRows } from './table-rows';
import { readTables, type Tables } from './tables';
import { rowOf, Table, type TableName, type Token } from './tokens';

/** In the order of the EncLog's operations, from 1. */
const lists = [
  { owner: 'TypeDef', column: 'methods', members: 'MethodDef', pointers: 'MethodPtr' },
  { owner: 'TypeDef', column: 'fields', members: 'Field', pointers: 'FieldPtr' },
  { owner: 'MethodDef', column: 'parameters', members: 'Param', pointers: 'ParamPtr' },
  { owner: 'PropertyMap', column: 'properties', members: 'Property', pointers: 'PropertyPtr' },
  { owner: 'EventMap', column: 'events', members: 'Event', pointers: 'EventPtr' },
] as const;

const ofDeltaAlone: TableName[] = ['Module', 'EncLog', 'EncMap'];
const tableNames = Object.keys(Table) as TableName[];
const heapNames = ['#Strings', '#Blob', '#US'] as const;
const deletedName = Buffer.from('<deleted>\0');

const columnsOf = (name: TableName): string[] => Object.keys(schema[name]);
const tableIn = (tables: Tables, name: TableName) => tables[name] as TableRows<'Module'>;

function rowsOf(tables: Tables, name: TableName): number[][] {
  const [table, columns] = [tableIn(tables, name), columnsOf(name) as 'name'[]];
  return table.all().map((token) => columns.map((column) => table.number(token, column)));
}

/** The padding of the heap of strings does not count, and that of the others does. */
function heapOf(streams: Streams, name: (typeof heapNames)[number]): Buffer {
  const bytes = streams.named(name)?.bytes ?? Buffer.alloc(0);
  return name === '#Strings' ? bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 2) : bytes;
}

export class MergedMetadata {
  private constructor(
    private readonly built: Buffer,
    private readonly rows: Rows,
    /** The parts of each of `heapNames`. */
    private readonly heaps: Buffer[][],
    /** For each of `lists`, the rows of each owner's members. */
    private readonly members: number[][][],
  ) {}

  static of(built: Buffer): MergedMetadata {
    const streams = new Streams(built);
    const tables = readTables(streams);
    const rows = Object.fromEntries(tableNames.map((name) => [name, rowsOf(tables, name)])) as Rows;
    const members = lists.map(({ owner, column, members }) => {
      const owners = tableIn(tables, owner);
      return owners.all().map((token) => owners.list(token, column as 'name', tableIn(tables, members)).map(rowOf));
    });
    return new MergedMetadata(
      built,
      rows,
      heapNames.map((name) => [heapOf(streams, name)]),
      members,
    );
  }

  with(delta: Buffer): MergedMetadata {
    const streams = new Streams(delta);
    const tables = readTables(streams);
    const heaps = heapNames.map((name, index) => [...(this.heaps[index] ?? []), heapOf(streams, name)]);
    const [rows, members] = [{ ...this.rows }, this.members.map((owners) => [...owners])];
    for (const name of tableNames.filter((each) => !ofDeltaAlone.includes(each))) {
      const [changed, all] = [rowsOf(tables, name), (rows[name] = [...rows[name]])];
      for (const [index, token] of tokensInDelta(tables, Table[name]).entries())
        all[rowOf(token) - 1] = changed[index] ?? [];
    }
    const log = rowsOf(tables, 'EncLog') as [Token, number][];
    for (const [index, [owner, operation]] of log.entries()) {
      const [owners, member] = [members[operation - 1], log[index + 1]?.[0]];
      if (owners && member) owners[rowOf(owner) - 1] = [...(owners[rowOf(owner) - 1] ?? []), rowOf(member)];
    }
    return new MergedMetadata(this.built, rows, heaps, members);
  }

  /** A method that an edit has deleted keeps its row. It gets a name that no code can use, and so does its property. */
  bytes(deleted: readonly Token[]): Buffer {
    const rows = { ...this.rows };
    const change = (table: TableName, column: string, valueAt: (index: number) => number | undefined): void => {
      const at = columnsOf(table).indexOf(column);
      rows[table] = rows[table].map((row, index) => row.with(at, valueAt(index) ?? row[at] ?? 0));
    };
    for (const [kind, { owner, column, pointers }] of lists.entries()) {
      const order: number[][] = (rows[pointers] = []);
      change(owner, column, (index) => {
        const first = order.length + 1;
        for (const member of this.members[kind]?.[index] ?? []) order.push([member]);
        return first;
      });
    }

    const [strings, blobs, literals] = this.heaps.map((parts) => Buffer.concat(parts)) as [Buffer, Buffer, Buffer];
    const methods = new Set(deleted.map(rowOf));
    const isOfProperty = ([, , association = 0]: number[]): boolean => association % 2 === 1;
    const kept = new Set(
      rows.MethodSemantics.filter((row) => isOfProperty(row) && !methods.has(row[1] ?? 0)).map(
        (row) => (row[2] ?? 0) >> 1,
      ),
    );
    change('MethodDef', 'name', (index) => (methods.has(index + 1) ? strings.length : undefined));
    change('Property', 'name', (index) => (kept.has(index + 1) ? undefined : strings.length));
    rows.MethodSemantics = rows.MethodSemantics.filter(([, method = 0]) => !methods.has(method));

    return writeMetadata(this.built, rows, {
      '#Strings': Buffer.concat([strings, deletedName]),
      '#US': literals,
      '#GUID': new Streams(this.built).named('#GUID')?.bytes ?? Buffer.alloc(0),
      '#Blob': blobs,
    });
  }
}
