// A method body (ECMA-335 II.25.4): a header of one byte or twelve, the IL, and then sections of exception handlers.

import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import type { Metadata } from './metadata';
import type { TypeSignature } from './signatures';
import type { IlOffset, Token } from './tokens';

export interface MethodBody {
  il: Buffer;
  maxStack: number;
  locals: readonly TypeSignature[];
  /** Inner before outer. */
  handlers: readonly ExceptionHandler[];
}

/** Each end is the offset after the block's last instruction. */
export interface ExceptionHandler {
  kind: 'catch' | 'filter' | 'finally' | 'fault';
  tryStart: IlOffset;
  tryEnd: IlOffset;
  handlerStart: IlOffset;
  handlerEnd: IlOffset;
  catchType?: Token;
  filterStart?: IlOffset;
}

export type LocalTypes = Pick<Metadata, 'localTypes'>;

type BytesAt = (rva: number, length: number) => Buffer;

const HeaderFlag = { formatMask: 0x03, tiny: 0x02, fat: 0x03, moreSections: 0x08 } as const;
const SectionFlag = { handlers: 0x01, fat: 0x40, moreSections: 0x80 } as const;
const tinyMaxStack = 8;
const fatHeaderSize = 12;
const sectionHeaderSize = 4;
const handlerKinds = ['catch', 'filter', 'finally', undefined, 'fault'] as const;

/** From the byte before the IL. That of a large header is the top of a token, which never reads as the tiny format. */
export const headerSizeFrom = (lastByte: number): number =>
  (lastByte & HeaderFlag.formatMask) === HeaderFlag.tiny ? 1 : fatHeaderSize;

export function readMethodBody(bytesAt: BytesAt, rva: number, metadata: LocalTypes): MethodBody {
  const first = bytesAt(rva, 1).readUInt8();
  const format = first & HeaderFlag.formatMask;
  if (format === HeaderFlag.tiny) {
    return { il: bytesAt(rva + 1, first >> 2), maxStack: tinyMaxStack, locals: [], handlers: [] };
  }
  const header = new ByteReader(bytesAt(rva, fatHeaderSize));
  const headerSize = (header.u16() >> 12) * 4;
  if (format !== HeaderFlag.fat || headerSize < fatHeaderSize) throw damagedMetadata('a method body has no header');
  const maxStack = header.u16();
  const il = bytesAt(rva + headerSize, header.u32());
  const locals = header.u32() as Token;
  return {
    il,
    maxStack,
    locals: locals === 0 ? [] : metadata.localTypes(locals),
    handlers: first & HeaderFlag.moreSections ? readSections(bytesAt, rva + headerSize + il.length) : [],
  };
}

function readSections(bytesAt: BytesAt, afterIl: number): ExceptionHandler[] {
  const handlers: ExceptionHandler[] = [];
  for (let rva = afterIl, more = true; more;) {
    rva += -rva & 3;
    const header = bytesAt(rva, sectionHeaderSize).readUInt32LE();
    const isFat = (header & SectionFlag.fat) !== 0;
    const size = (header >>> 8) & (isFat ? 0xffffff : 0xff);
    if (header & SectionFlag.handlers) {
      // Some compilers leave the header out of the size. Rounding down counts the clauses right either way.
      const clauseSize = isFat ? 24 : 12;
      const clauses = new ByteReader(bytesAt(rva + sectionHeaderSize, size - (size % clauseSize)));
      while (!clauses.atEnd) handlers.push(readHandler(clauses, isFat));
    }
    rva += Math.max(size, sectionHeaderSize);
    more = (header & SectionFlag.moreSections) !== 0;
  }
  return handlers;
}

function readHandler(reader: ByteReader, isFat: boolean): ExceptionHandler {
  const readBlock = (): [IlOffset, IlOffset] => {
    const start = isFat ? reader.u32() : reader.u16();
    return [start as IlOffset, (start + (isFat ? reader.u32() : reader.u8())) as IlOffset];
  };
  const kind = handlerKinds[isFat ? reader.u32() : reader.u16()];
  if (!kind) throw damagedMetadata('an exception handler is of an unknown kind');
  const [tryStart, tryEnd] = readBlock();
  const [handlerStart, handlerEnd] = readBlock();
  const detail = reader.u32();
  const handler: ExceptionHandler = { kind, tryStart, tryEnd, handlerStart, handlerEnd };
  if (kind === 'catch') handler.catchType = detail as Token;
  if (kind === 'filter') handler.filterStart = detail as IlOffset;
  return handler;
}
