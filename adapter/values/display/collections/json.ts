// A `JsonElement` is a document and a position in that document's table, which has a row for each token of the text.
import { invalidContents } from '../../../errors/display';
import { Overlay } from '../../overlay';
import type { Place } from '../../place';
import { fieldIn, type Value } from '../../value';
import { rangeOf } from './arrays';
import { type Collection, requireValid } from './collection';

const rowSize = 12;
const Token = { startObject: 1, startArray: 3 };

interface TableRow {
  readonly token: number;
  /** Of its text, without quotes. */
  readonly start: number;
  /** Of its text; for an array, the number of its elements. */
  readonly length: number;
  /** For an array: some element takes more than one row. */
  readonly isNested: boolean;
  /** The position after its last row. */
  readonly next: number;
}

class JsonTable {
  private readonly rows: Place;
  private readonly size: number;

  constructor(
    private readonly element: Value,
    readonly overlay: Overlay,
  ) {
    const data = element.field('_parent').field('_parsedData').field('_data');
    this.rows = data.elements;
    this.size = data.length;
  }

  row(position: number): TableRow {
    requireValid(this.element, position >= 0 && position + rowSize <= this.size);
    const bytes = this.rows.read(rowSize, position);
    const [start, length, last] = [bytes.readInt32LE(0), bytes.readInt32LE(4), bytes.readUInt32LE(8)];
    const token = last >>> 28;
    const inner = token === Token.startObject || token === Token.startArray ? last & 0x0fffffff : 0;
    return { token, start, length: length & 0x7fffffff, isNested: length < 0, next: position + (inner + 1) * rowSize };
  }

  /** The positions of what lies directly in an array or an object. In an object, names and values take turns. */
  inside(position: number): number[] {
    const positions = [];
    const end = this.row(position).next - rowSize;
    for (let next = position + rowSize; next < end; next = this.row(next).next) positions.push(next);
    return positions;
  }

  text(start: number, length: number): string {
    const memory = this.element.field('_parent').field('_utf8Json');
    const text = memory.type.kind === 'named' ? rangeOf(memory, memory.type) : undefined;
    if (!text || start < 0 || length < 0 || start + length > text.length) throw invalidContents('JsonElement');
    return text.first.read(length, start).toString();
  }

  name(position: number): string {
    const { start, length } = this.row(position);
    const quoted = this.text(start - 1, length + 2);
    try {
      return String(JSON.parse(quoted));
    } catch {
      throw invalidContents('JsonElement');
    }
  }

  elementAt(position: number): Value {
    const { element } = this;
    const field = fieldIn(element.type, '_idx');
    return this.overlay.root(element.type, () => {
      const bytes = Buffer.from(element.bytes());
      bytes.writeInt32LE(position, element.layout.offsetOf(field));
      return { bytes };
    });
  }
}

function arrayElements(table: JsonTable, position: number): Collection {
  const { length, isNested } = table.row(position);
  const positions = isNested ? table.inside(position) : undefined;
  return {
    count: positions?.length ?? length,
    isIndexable: true,
    at: (index) => ({ value: table.elementAt(positions?.[index] ?? position + (index + 1) * rowSize) }),
  };
}

function objectProperties(table: JsonTable, position: number): Collection {
  const positions = table.inside(position).filter((_, index) => index % 2 === 0);
  let lastOfName: Set<number> | undefined;
  return {
    count: positions.length,
    lookUp(path, key, index) {
      // A name may come twice, and `GetProperty` then finds the last.
      lastOfName ??= new Set(new Map(positions.map((each, at) => [table.name(each), at])).values());
      if (lastOfName.has(index)) return path.call('GetProperty', key);
      return path.call('EnumerateObject').call('ElementAt', String(index)).member('Value');
    },
    at(index) {
      const name = positions[index] ?? -1;
      return { key: table.overlay.string(table.name(name)), value: table.elementAt(name + rowSize) };
    },
  };
}

/** Nothing for one that is neither an array nor an object. */
function container(element: Value): { table: JsonTable; position: number; kind: 'Array' | 'Object' } | undefined {
  const overlay = element.place.memory;
  if (!(overlay instanceof Overlay)) return undefined;
  const table = new JsonTable(element, overlay);
  const position = element.field('_idx').number();
  const { token } = table.row(position);
  if (token !== Token.startArray && token !== Token.startObject) return undefined;
  return { table, position, kind: token === Token.startArray ? 'Array' : 'Object' };
}

export function jsonElement(element: Value): Collection | undefined {
  const found = container(element);
  const items = found && (found.kind === 'Array' ? arrayElements : objectProperties)(found.table, found.position);
  return items && { ...items, isReadOnly: true, isAlsoObject: true };
}

/** The text of an array or an object as the document has it, from at most `limit` bytes. */
export function jsonText(element: Value, limit: number): { kind: string; text: string } | undefined {
  const found = container(element);
  if (!found) return undefined;
  const { table, position, kind } = found;
  const { start, next } = table.row(position);
  return { kind, text: table.text(start, Math.min(limit, table.row(next - rowSize).start + 1 - start)) };
}
