import { damagedMetadata } from '../errors/metadata';
import { addTo, memo } from './memo';
import type { ColumnOf, Reference } from './schema';
import type { Streams } from './streams';
import { formatToken, maxRow, rowOf, Table, tableOf, tokenOf, type TableName, type Token } from './tokens';

export interface Column {
  offset: number;
  size: 2 | 4;
  /** Empty unless the column refers to rows. */
  targets: Reference;
}

interface TableLayout {
  bytes: Buffer;
  count: number;
  rowSize: number;
  columns: Record<string, Column>;
  /** The column that the rows are in order of, if the file declares the table sorted. */
  sortedBy: string | undefined;
}

export function tagBitsOf(targets: Reference): number {
  return 32 - Math.clz32(targets.length - 1);
}

/** One table, read in place. Rows are named by token, and a token of another table or past the end is a `Failure`. */
export class TableRows<Name extends TableName> {
  private readonly id: number;
  private readonly columns: Record<ColumnOf<Name>, Column>;
  /** Until it is optimized, a read of a `Buffer` takes several calls. */
  private readonly cells: DataView;

  constructor(
    private readonly name: Name,
    private readonly layout: TableLayout,
    private readonly streams: Streams,
  ) {
    this.id = Table[name];
    this.columns = layout.columns;
    this.cells = new DataView(layout.bytes.buffer, layout.bytes.byteOffset, layout.bytes.length);
  }

  get isEmpty(): boolean {
    return this.layout.count === 0;
  }

  has(token: Token): boolean {
    return tableOf(token) === this.id && rowOf(token) >= 1 && rowOf(token) <= this.layout.count;
  }

  checked(token: Token): Token {
    if (!this.has(token)) throw damagedMetadata(`${formatToken(token)} is not a row of the ${this.name} table`);
    return token;
  }

  all(): Token[] {
    return this.range(1, this.layout.count + 1);
  }

  number(token: Token, column: ColumnOf<Name>): number {
    return this.cell(rowOf(this.checked(token)), this.columns[column]);
  }

  string(token: Token, column: ColumnOf<Name>): string {
    return this.streams.string(this.number(token, column));
  }

  blob(token: Token, column: ColumnOf<Name>): Buffer {
    return this.streams.blob(this.number(token, column));
  }

  guid(token: Token, column: ColumnOf<Name>): string {
    return this.streams.guid(this.number(token, column));
  }

  reference(token: Token, column: ColumnOf<Name>): Token {
    const { targets } = this.columns[column];
    const value = this.number(token, column);
    const tagBits = tagBitsOf(targets);
    const target = targets[value & ((1 << tagBits) - 1)];
    const row = value >>> tagBits;
    if (!target || row > maxRow) throw damagedMetadata(`the ${column} of ${formatToken(token)} refers to no row`);
    return tokenOf(Table[target], row);
  }

  /** The rows whose `column` refers to `target`, in order. */
  referringTo(column: ColumnOf<Name>, target: Token): readonly Token[] {
    const cells = this.columns[column];
    const tag = cells.targets.findIndex((name) => name !== undefined && Table[name] === tableOf(target));
    if (tag < 0) return [];
    const value = (rowOf(target) << tagBitsOf(cells.targets)) | tag;
    if (this.layout.sortedBy !== column) return this.indexOn(cells).get(value) ?? [];
    return this.range(this.firstAbove(cells, value - 1), this.firstAbove(cells, value));
  }

  /** The rows whose `column` is a string equal to `text`. */
  withString(column: ColumnOf<Name>, text: string): Token[] {
    const cells = this.columns[column];
    const offsets = this.streams.offsetsOf(text);
    if (offsets.size === 0) return [];
    const found: Token[] = [];
    for (let row = 1; row <= this.layout.count; row++) {
      if (offsets.has(this.cell(row, cells))) found.push(tokenOf(this.id, row));
    }
    return found;
  }

  /** A list column holds only where its run of `members` starts. The run ends where the next row's starts. */
  list<Member extends TableName>(token: Token, column: ColumnOf<Name>, members: TableRows<Member>): Token[] {
    const first = this.number(token, column);
    if (first === 0) return [];
    const limit = members.layout.count + 1;
    const end = rowOf(token) < this.layout.count ? this.cell(rowOf(token) + 1, this.columns[column]) : limit;
    if (end > limit) throw damagedMetadata(`the ${column} of ${formatToken(token)} run past their table`);
    return members.range(first, end);
  }

  /** The row whose list holds `member`. */
  listing(column: ColumnOf<Name>, member: Token): Token {
    return this.checked(tokenOf(this.id, this.firstAbove(this.columns[column], rowOf(member)) - 1));
  }

  private readonly indexOn = memo((column: Column) => {
    const index = new Map<number, Token[]>();
    for (const token of this.all()) addTo(index, this.cell(rowOf(token), column), token);
    return index;
  });

  private firstAbove(column: Column, value: number): number {
    let low = 1;
    let high = this.layout.count + 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.cell(middle, column) > value) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private range(first: number, end: number): Token[] {
    const tokens: Token[] = [];
    for (let row = first; row < end; row++) tokens.push(tokenOf(this.id, row));
    return tokens;
  }

  private cell(row: number, { offset, size }: Column): number {
    const position = (row - 1) * this.layout.rowSize + offset;
    return size === 2 ? this.cells.getUint16(position, true) : this.cells.getUint32(position, true);
  }
}
