// An object's hash code, and the seeds for those of strings and tuples, are chosen at random when first needed. Until
// then any will do for a hash table, which finds the same entries whichever it is, but not for other code.
import { dependsOn, needsRuntime } from '../../../errors/interpreter';
import type { Address } from '../../../target/memory';
import { headerOf } from '../../../target/object-header';
import type { Activation } from '../activation';
import type { Machine } from '../machine';
import type { Intrinsic, Intrinsics } from './call';

const hashTables = /^System\.(Collections\.|Linq\.|Runtime\.CompilerServices\.ConditionalWeakTable)/;

const computesHashCode = ({ routine: { method } }: Activation): boolean =>
  method.definition.name.includes('HashCode') || /^System\.(HashCode|Marvin)$/.test(method.owner.fullName);

function requireHashTable(machine: Machine): void {
  let user = machine.current;
  while (user && computesHashCode(user)) user = user.caller;
  if (!user || !hashTables.test(user.routine.method.owner.fullName)) {
    throw dependsOn('a hash code that the runtime has not chosen yet');
  }
}

/** 0 where the object has none yet. */
function assignedHashCode({ overlay, target, typeObjects }: Machine, object: Address): number {
  if (typeObjects.mayHaveTwin(object)) throw needsRuntime('the hash code of a generic type definition');
  if (object === 0 || overlay.owns(object)) return 0;
  const hashCode = headerOf(target, object)?.hashCode;
  if (hashCode === undefined) throw needsRuntime('the hash code of an object that has been locked');
  return hashCode;
}

const hashCode: Intrinsic = (call) => {
  const assigned = assignedHashCode(call.machine, call.address(0));
  if (assigned !== 0 || call.address(0) === 0) return assigned;
  requireHashTable(call.machine);
  return (call.address(0) % 0x3fffffb) + 1;
};

const seed: Intrinsic = ({ machine, routine }) => {
  requireHashTable(machine);
  return machine.storageOf(routine.method.returnType).zero;
};

export const hashCodes: Intrinsics = {
  'System.Runtime.CompilerServices.RuntimeHelpers': {
    GetHashCode: hashCode,
    // Its 0 would tell a table that the object is in none, though it may just have been added.
    TryGetHashCode: hashCode,
  },
  'System.Marvin': { GenerateSeed: seed },
  'System.HashCode': { GenerateGlobalSeed: seed },
};
