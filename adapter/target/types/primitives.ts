import type { PrimitiveName } from '../../metadata/signatures';

/** The name in `System` of each type that has a keyword, and the size of a variable of it. */
export const primitives: Record<PrimitiveName, { name: string; size: number }> = {
  void: { name: 'Void', size: 0 },
  bool: { name: 'Boolean', size: 1 },
  char: { name: 'Char', size: 2 },
  sbyte: { name: 'SByte', size: 1 },
  byte: { name: 'Byte', size: 1 },
  short: { name: 'Int16', size: 2 },
  ushort: { name: 'UInt16', size: 2 },
  int: { name: 'Int32', size: 4 },
  uint: { name: 'UInt32', size: 4 },
  long: { name: 'Int64', size: 8 },
  ulong: { name: 'UInt64', size: 8 },
  float: { name: 'Single', size: 4 },
  double: { name: 'Double', size: 8 },
  nint: { name: 'IntPtr', size: 8 },
  nuint: { name: 'UIntPtr', size: 8 },
  string: { name: 'String', size: 8 },
  object: { name: 'Object', size: 8 },
  typedref: { name: 'TypedReference', size: 16 },
};

const byFullName = new Map(
  Object.entries(primitives).map(([keyword, { name }]) => [`System.${name}`, keyword as PrimitiveName]),
);

export const primitiveNamed = (fullName: string): PrimitiveName | undefined => byFullName.get(fullName);
