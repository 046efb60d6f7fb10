// The runtime's library takes any number for a type's id, and crashes over one that only leads to readable memory. A
// real id is the address of a method table, and the class that it names has a table that names the same class.
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { EEClass, MethodTable } from '../../runtime/structures';
import { type Address, addressIn, type Memory, offsetAddress, pointerSize } from '../memory';

export function isMethodTable(memory: Memory, id: TypeId): boolean {
  const wordAt = (base: Address, offset: number): Address =>
    addressIn(memory.read(offsetAddress(base, offset), pointerSize));
  const classOf = (table: Address): Address => {
    const word = wordAt(table, MethodTable.class);
    // A table that shares its class names the table that owns it, with a mark in the low bits.
    const mark = word % pointerSize;
    return mark === 0 ? word : wordAt(offsetAddress(word, -mark), MethodTable.class);
  };
  const isClosed = attempt(() => {
    const named = classOf(id as number as Address);
    return classOf(wordAt(named, EEClass.methodTable)) === named;
  });
  return isClosed ?? false;
}
