import type { PrimitiveName } from '../metadata/signatures';

/** Integers of 64 bits are bigints, and a `char` is its code. */
export type Scalar = boolean | number | bigint;

export type ScalarName = Exclude<PrimitiveName, 'void' | 'string' | 'object' | 'typedref'>;

interface Encoding {
  read(bytes: Buffer): Scalar;
  write(value: Scalar): ArrayBufferView;
}

const long: Encoding = { read: (bytes) => bytes.readBigInt64LE(), write: (value) => BigInt64Array.of(BigInt(value)) };
const ulong: Encoding = {
  read: (bytes) => bytes.readBigUInt64LE(),
  write: (value) => BigUint64Array.of(BigInt(value)),
};
const ushort: Encoding = { read: (bytes) => bytes.readUInt16LE(), write: (value) => Uint16Array.of(Number(value)) };

const encodings: Record<ScalarName, Encoding> = {
  bool: { read: (bytes) => bytes.readUInt8() !== 0, write: (value) => Uint8Array.of(Number(value)) },
  sbyte: { read: (bytes) => bytes.readInt8(), write: (value) => Int8Array.of(Number(value)) },
  byte: { read: (bytes) => bytes.readUInt8(), write: (value) => Uint8Array.of(Number(value)) },
  short: { read: (bytes) => bytes.readInt16LE(), write: (value) => Int16Array.of(Number(value)) },
  ushort,
  char: ushort,
  int: { read: (bytes) => bytes.readInt32LE(), write: (value) => Int32Array.of(Number(value)) },
  uint: { read: (bytes) => bytes.readUInt32LE(), write: (value) => Uint32Array.of(Number(value)) },
  long,
  nint: long,
  ulong,
  nuint: ulong,
  float: { read: (bytes) => bytes.readFloatLE(), write: (value) => Float32Array.of(Number(value)) },
  double: { read: (bytes) => bytes.readDoubleLE(), write: (value) => Float64Array.of(Number(value)) },
};

export const isScalarName = (name: string | undefined): name is ScalarName =>
  name !== undefined && Object.hasOwn(encodings, name);

export const decodeScalar = (name: ScalarName, bytes: Buffer): Scalar => encodings[name].read(bytes);

export const encodeScalar = (name: ScalarName, value: Scalar): Buffer =>
  Buffer.from(encodings[name].write(value).buffer);
