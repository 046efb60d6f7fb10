// Where a suspended async method waits. Just before it gives up its thread, it stores the number of the await in its
// state field, and the code that follows the next `leave` is where it goes on. That is read from the IL, as the PDB's
// list of awaits does not say which number each has, and a library has no PDB.
import { attempt } from '../../../errors/failure';
import type { MethodDef } from '../../../metadata/definitions';
import type { Instruction } from '../../../metadata/instructions';
import { type IlOffset, Table, tableOf, type Token } from '../../../metadata/tokens';
import { isStateField } from '../../../target/generated-variables';
import { instructionsOf } from '../../../target/instructions';
import type { Module } from '../../../target/module';
import type { NamedType } from '../../../target/types/type';
import type { Value } from '../../../values/value';

const knownAwaits = new WeakMap<MethodDef, ReadonlyMap<number, IlOffset>>();

function constantOf({ name, operand }: Instruction): number | undefined {
  if (name === 'ldc.i4' || name === 'ldc.i4.s') return operand;
  const digit = /^ldc\.i4\.(\d)$/.exec(name)?.[1];
  return digit === undefined ? undefined : Number(digit);
}

function storesState({ metadata }: Module, { name, operand }: Instruction): boolean {
  if (name !== 'stfld') return false;
  const token = operand as Token;
  return isStateField((tableOf(token) === Table.Field ? metadata.field(token) : metadata.memberRef(token)).name);
}

function readAwaits(module: Module, moveNext: MethodDef): Map<number, IlOffset> {
  const awaits = new Map<number, IlOffset>();
  let onStack: number | undefined;
  let stored: number | undefined;
  for (const instruction of instructionsOf(module, moveNext)) {
    const { name, next } = instruction;
    if (storesState(module, instruction)) stored = onStack;
    if (name.startsWith('leave') && stored !== undefined) {
      awaits.set(stored, next);
      stored = undefined;
    }
    // On its way into the field, the number is copied into a local.
    if (name !== 'dup' && !name.startsWith('stloc')) onStack = constantOf(instruction);
  }
  return awaits;
}

/** Nothing unless the call waits at an await: it may be running or finished, or an iterator may be at a `yield`. */
export function resumeOffsetOf(machine: Value, type: NamedType, moveNext: MethodDef): IlOffset | undefined {
  return attempt(() => {
    const field = type.fields.find(({ name }) => isStateField(name));
    const state = field ? machine.fieldOf(field).number() : -1;
    if (state < 0) return undefined;
    let awaits = knownAwaits.get(moveNext);
    if (!awaits) knownAwaits.set(moveNext, (awaits = readAwaits(type.module, moveNext)));
    return awaits.get(state);
  });
}
