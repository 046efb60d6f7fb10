// The names that the C# and Visual Basic compilers generate, and the way back from them to what the user wrote.
import { attempt } from '../errors/failure';
import type { MethodDef, TypeDef } from '../metadata/definitions';
import type { Token } from '../metadata/tokens';
import type { Module } from './module';

/** The class or struct that holds captured variables, or the lambdas that capture none. */
export const isClosureType = (type: TypeDef): boolean => /^(<>c(__DisplayClass|__\d|`|$)|_Closure\$__)/.test(type.name);

export const isGeneratedType = (type: TypeDef): boolean =>
  type.enclosing !== undefined && /^(<|_Closure\$__|VB\$StateMachine_)/.test(type.name);

/** The type in whose source a member of this one was written. */
export function userType(type: TypeDef): TypeDef {
  return type.enclosing && isGeneratedType(type) ? userType(type.enclosing) : type;
}

/** The property or primary-constructor parameter that a field stores, or else its own name. */
export function sourceFieldName(name: string): string {
  return /^<(.+)>(?:k__BackingField|i__Field|P)$/.exec(name)?.[1] ?? name;
}

const stateMachineAttributes = {
  'System.Runtime.CompilerServices.AsyncStateMachineAttribute': 'async',
  'System.Runtime.CompilerServices.IteratorStateMachineAttribute': 'iterator',
  'System.Runtime.CompilerServices.AsyncIteratorStateMachineAttribute': 'asyncIterator',
} as const;

/** An async method or an iterator. The method that the user declared only starts a state machine, which has its body. */
export interface StateMachine {
  kind: (typeof stateMachineAttributes)[keyof typeof stateMachineAttributes];
  kickoff: MethodDef;
  moveNext: MethodDef;
}

const machinesByOwner = new WeakMap<TypeDef, StateMachine[]>();

function readStateMachine(module: Module, kickoff: MethodDef): StateMachine[] {
  return Object.entries(stateMachineAttributes).flatMap(([attribute, kind]) => {
    const name = attempt(() => module.metadata.attribute(kickoff.token, attribute)?.arguments[0]);
    if (typeof name !== 'string') return [];
    // The serialized name escapes the commas and dots that the name of an explicit implementation has.
    const plain = name.replaceAll('\\', '');
    const type = kickoff.owner.nested.find((nested) => plain.endsWith(`+${nested.name}`));
    const moveNext = type?.methods.find((method) => method.name === 'MoveNext');
    return moveNext ? [{ kind, kickoff, moveNext }] : [];
  });
}

/** Found by their attributes, which works with or without a PDB, and for lambdas and local functions too. */
function machinesIn(module: Module, owner: TypeDef): StateMachine[] {
  let machines = machinesByOwner.get(owner);
  if (!machines) {
    machines = owner.nested.length > 0 ? owner.methods.flatMap((method) => readStateMachine(module, method)) : [];
    machinesByOwner.set(owner, machines);
  }
  return machines;
}

export function stateMachineOfType(module: Module, type: TypeDef): StateMachine | undefined {
  if (!type.enclosing || !isGeneratedType(type)) return undefined;
  return machinesIn(module, type.enclosing).find(({ moveNext }) => moveNext.owner === type);
}

export function stateMachineStartedBy(module: Module, kickoff: MethodDef): StateMachine | undefined {
  return machinesIn(module, kickoff.owner).find((machine) => machine.kickoff === kickoff.latest);
}

/** The method that holds this one's IL: its `MoveNext` if it has a state machine, or else itself. */
export function bodyOf(module: Module, method: Token): MethodDef {
  const definition = module.metadata.method(method);
  return stateMachineStartedBy(module, definition)?.moveNext ?? definition;
}

interface MemberName {
  /** The method, property accessor or constructor, as metadata names it. Empty for a lambda of Visual Basic's. */
  member: string;
  /** The local function inside it, or `lambda`. */
  inner: string | undefined;
}

export function memberName(name: string): MemberName {
  if (name.startsWith('_Lambda$__')) return { member: '', inner: 'lambda' };
  const [, outer, local] = /^<(.+)>(?:b__[\d_]+|g__(.+)\|[\d_]+)$/.exec(name) ?? [];
  const member = outer ?? name;
  // Top-level statements are `<Main>$`, and `<Main>` is the entry point that waits for an async `Main`.
  return { member: /^<Main>\$?$/.test(member) ? 'Main' : member, inner: outer && (local ?? 'lambda') };
}
