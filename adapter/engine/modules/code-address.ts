// IL has no address in the program, and DAP knows code by address alone. So one is made up of the module's id, the
// method's row and the IL offset. It holds for as long as the module is loaded, and lies beyond all of the program's
// memory.
import { noCodeAt } from '../../errors/disassembly';
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import { type IlOffset, rowOf, Table, type Token, tokenOf } from '../../metadata/tokens';
import type { Module } from '../../target/module';

const fieldBits = 24;
const shift = BigInt(fieldBits);

interface CodePlace {
  module: Module;
  definition: MethodDef;
  offset: IlOffset;
}

/** As text, for it is too large for a number. */
export function codeAddress(module: Module, method: Token, offset: number): string {
  const address = (((BigInt(module.id) << shift) | BigInt(rowOf(method))) << shift) + BigInt(offset);
  return `0x${address.toString(16).padStart(16, '0')}`;
}

export function parseCodeAddress(text: string): bigint {
  if (!/^(0x[\da-f]+|\d+)$/i.test(text)) throw noCodeAt();
  return BigInt(text);
}

export function placeIn(module: Module, address: bigint): CodePlace | undefined {
  const field = (index: bigint): number => Number(BigInt.asUintN(fieldBits, address >> (index * shift)));
  if (address >> (2n * shift) !== BigInt(module.id)) return undefined;
  const definition = attempt(() => module.metadata.method(tokenOf(Table.MethodDef, field(1n))));
  return definition && { module, definition, offset: field(0n) as IlOffset };
}

export function placeAt(modules: Iterable<Module>, address: bigint): CodePlace {
  const [place] = [...modules].flatMap((module) => placeIn(module, address) ?? []);
  if (!place) throw noCodeAt();
  return place;
}
