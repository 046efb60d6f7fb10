// The debugging library accepts any number as a COR_TYPEID, and crashes on one that points at other readable memory. So
// an id is checked first: it must be a method table whose EEClass has a canonical method table with that same EEClass.
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { EEClass, MethodTable } from '../../runtime/structures';
import { type Address, addressIn, type Memory, offsetAddress, pointerSize } from '../memory';

export function isMethodTable(memory: Memory, id: TypeId): boolean {
  const wordAt = (base: Address, offset: number): Address =>
    addressIn(memory.read(offsetAddress(base, offset), pointerSize));
  const classOf = (table: Address): Address => {
    const word = wordAt(table, MethodTable.class);
    // A method table that shares its EEClass points at the canonical method table instead, with a tag in the low bits.
    const mark = word % pointerSize;
    return mark === 0 ? word : wordAt(offsetAddress(word, -mark), MethodTable.class);
  };
  const isClosed = attempt(() => {
    const named = classOf(id as number as Address);
    return classOf(wordAt(named, EEClass.methodTable)) === named;
  });
  return isClosed ?? false;
}
