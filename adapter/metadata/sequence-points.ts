// A method's sequence points are delta-encoded. The IL offset counts from the point before; the line and column
// count from the last point that was not hidden. A zero where an offset is due announces a change of document, and an
// empty span marks a hidden point.

import { ByteReader } from './byte-reader';
import type { Document } from './documents';
import type { IlOffset } from './tokens';

/** Lines and columns count from 1, and `endColumn` is the one after the statement. */
export interface SequencePoint {
  offset: IlOffset;
  document: Document;
  /** The code from here on belongs to no statement. The lines are then 0xfeefee, and the columns 0. */
  hidden: boolean;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

type Span = Omit<SequencePoint, 'offset' | 'document'>;

const hiddenLine = 0xfeefee;
const hiddenSpan: Span = { hidden: true, line: hiddenLine, column: 0, endLine: hiddenLine, endColumn: 0 };

/** `documentRow` is 0 for a method that spans documents; the blob then names the first. */
export function decodeSequencePoints(
  blob: Buffer,
  documentRow: number,
  documentAt: (row: number) => Document,
): SequencePoint[] {
  if (blob.length === 0) return [];
  const reader = new ByteReader(blob);
  reader.compressed(); // The signature of the locals, which the method's body has too.
  let document = documentAt(documentRow || reader.compressed());
  let offset = 0;
  let lastVisible: Span | undefined;
  const points: SequencePoint[] = [];
  while (!reader.atEnd) {
    const advance = reader.compressed();
    if (advance === 0 && points.length > 0) {
      document = documentAt(reader.compressed());
      continue;
    }
    offset += advance;
    const span = readSpan(reader, lastVisible);
    if (!span.hidden) lastVisible = span;
    points.push({ offset: offset as IlOffset, document, ...span });
  }
  return points;
}

function readSpan(reader: ByteReader, previous: Span | undefined): Span {
  const lines = reader.compressed();
  const columns = lines === 0 ? reader.compressed() : reader.compressedSigned();
  if (lines === 0 && columns === 0) return hiddenSpan;
  const line = previous ? previous.line + reader.compressedSigned() : reader.compressed();
  const column = previous ? previous.column + reader.compressedSigned() : reader.compressed();
  return { hidden: false, line, column, endLine: line + lines, endColumn: column + columns };
}
