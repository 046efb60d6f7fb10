// A method's variables as its source has them. The compiler moves a variable that lives across an await or a yield into
// a field of the state machine, one that a lambda or local function captures into a field of a closure, and those of a
// query into an anonymous object that its clauses pass on.
import { attempt } from '../errors/failure';
import { optimizedAway } from '../errors/values';
import type { LocalScope } from '../metadata/portable-pdb';
import type { TypeSignature } from '../metadata/signatures';
import type { IlOffset, Token } from '../metadata/tokens';
import type { HoistedName } from '../symbols/decompiled-symbols';
import { mayHaveForgotten } from '../target/forgotten-locals';
import type { Frame, Slot } from '../target/frame';
import { isClosureType, sourceFieldName, stateMachineOfType } from '../target/generated-names';
import type { Location } from '../target/memory';
import { isClosureParameter } from '../target/method-names';
import { instanceFields } from '../target/types/fields';
import { type Field, isComplete, type Method, type NamedType, namedPart, type Type } from '../target/types/type';
import type { Overlay } from './overlay';
import { declaredNames, type NameList, nameTuples } from './tuple-names';
import type { Value } from './value';

export interface Variable {
  readonly name: string;
  /** For a `ref` variable, what it refers to. */
  readonly value: Value;
  readonly isConstant?: boolean;
  /** A value that the debugger has kept, and that is nowhere in the program to be changed. */
  readonly isCopy?: boolean;
  /** Its type as it is declared: in the method, or in the closure or state machine `holder` that it is a field of. */
  readonly declaration?: {
    readonly type: TypeSignature;
    readonly holder?: Value;
    /** The parameter or field, whose attributes tell what is `dynamic`. A local has its flags in the symbols. */
    readonly token?: Token;
    readonly dynamicFlags?: readonly boolean[];
  };
}

/** The scopes that contain this offset, outermost first. */
export function scopesAt(method: Method, offset: IlOffset): LocalScope[] {
  const scopes = attempt(() => method.module.debugInfo.scopes(method.definition.token)) ?? [];
  return scopes.filter(({ start, end }) => start <= offset && offset < end);
}

const isClosureName = (name: string): boolean => /^(CS\$)?<>8__/.test(name);
const isQueryRow = (name: string): boolean => name.startsWith('<>h__TransparentIdentifier');
const deepestClosure = 64;

/** Variables are added from the outside in, so an inner one replaces an outer one of its name. */
class VariableList {
  private readonly byName = new Map<string, Variable>();
  private closures = 0;

  constructor(
    private readonly overlay: Overlay,
    private readonly method: Method,
    private readonly offset: IlOffset,
  ) {}

  get all(): Variable[] {
    const variables = [...this.byName.values()];
    return [...variables.filter(({ name }) => name === 'this'), ...variables.filter(({ name }) => name !== 'this')];
  }

  add(name: string, value: Value, traits?: Pick<Variable, 'isConstant' | 'declaration'>): void {
    this.byName.set(name, { name, value: value.type.kind === 'byref' ? value.dereference() : value, ...traits });
  }

  /** The receiver of the method, which may be the user's object or one that the compiler made. */
  addReceiver(receiver: Value): void {
    const value = receiver.type.kind === 'byref' ? receiver.dereference() : receiver;
    const type = namedPart(value.type);
    if (type && isClosureType(type.definition)) this.addClosure(value);
    else if (type && stateMachineOfType(type.module, type.definition)) this.addStateMachine(value, type);
    else this.add('this', value);
    // F# names a closure after its place, as in `add@12`, and its fields after what it captures.
    const captured = type?.definition.name.includes('@') ? instanceFields(type) : [];
    for (const field of captured) if (!field.name.includes('@')) this.addField(field.name, value, field);
  }

  addClosure(holder: Value): void {
    const closure = holder.type.kind === 'byref' ? holder.dereference() : holder;
    const type = namedPart(closure.type);
    // A closure is made when its scope is entered. One that cannot be read still names its variables.
    if (!type || attempt(() => closure.isNull) || ++this.closures > deepestClosure) return;
    const fields = instanceFields(type);
    for (const field of fields) {
      if (field.name === '<>4__this') this.addReceiver(closure.fieldOf(field));
      else if (isClosureName(field.name)) this.addClosure(closure.fieldOf(field));
      else if (isQueryRow(field.name)) this.addQueryRow(closure.fieldOf(field), field.definition.type, closure);
    }
    for (const field of fields) if (!field.name.includes('<')) this.addField(field.name, closure, field);
  }

  /** `signature` is its type as the method or `holder` declares it. */
  addQueryRow(row: Value, signature: TypeSignature, holder?: Value): void {
    const type = namedPart(row.type);
    if (!type || signature.kind !== 'named') return;
    for (const field of instanceFields(type)) {
      const { type: parameter } = field.definition;
      const declared = parameter.kind === 'typeParameter' ? signature.args[parameter.index] : undefined;
      const name = sourceFieldName(field.name);
      if (declared && isQueryRow(name)) this.addQueryRow(row.fieldOf(field), declared, holder);
      else if (declared) this.add(name, row.fieldOf(field), { declaration: { type: declared, holder } });
    }
  }

  addConstants(scope: LocalScope): void {
    for (const { name, type, value } of scope.constants) {
      const resolved = attempt(() => this.method.resolve(type));
      if (!resolved) continue;
      if (value.type === 'decimal') this.add(name, this.overlay.holding(resolved, value.bytes), { isConstant: true });
      else if (value.type !== 'other') this.add(name, this.overlay.constant(resolved, value), { isConstant: true });
    }
  }

  private addField(name: string, holder: Value, field: Field): void {
    this.add(name, holder.fieldOf(field), {
      declaration: { type: field.definition.type, holder, token: field.definition.token },
    });
  }

  private addStateMachine(machine: Value, type: NamedType): void {
    const fields = instanceFields(type);
    const receiver = fields.find((field) => field.name === '<>4__this');
    if (receiver) this.addReceiver(machine.fieldOf(receiver));
    for (const field of fields) if (!field.name.includes('<')) this.addField(field.name, machine, field);

    const decompiled = type.module.pdb ? undefined : type.module.decompiled.hoistedNames(this.method.definition.token);
    if (decompiled) return this.addDecompiled(machine, fields, decompiled);

    const moveNext = stateMachineOfType(type.module, type.definition)?.moveNext;
    const isMoveNext = moveNext === this.method.definition;
    const scopes = isMoveNext ? attempt(() => type.module.pdb?.hoistedScopes(moveNext.token)) : undefined;
    const hoisted = fields.flatMap((field) => {
      const [, name, number] = /^<(.*)>[58]__(\d+)$/.exec(field.name) ?? [];
      const scope = scopes?.[Number(number) - 1];
      const isInScope = !scopes || (scope && scope.start <= this.offset && this.offset < scope.end);
      return name !== undefined && isInScope ? [{ name, field }] : [];
    });
    for (const { name, field } of hoisted) {
      // Without scopes there is no telling which of two variables of one name is the live one, so neither passes for it.
      const namesakes = scopes ? [] : hoisted.filter((other) => other.name === name).map((other) => other.field);
      const suffix = namesakes.length > 1 ? ` (${namesakes.indexOf(field) + 1})` : '';
      if (name === '') this.addClosure(machine.fieldOf(field));
      else this.addField(name + suffix, machine, field);
    }
  }

  private addDecompiled(machine: Value, fields: readonly Field[], names: readonly HoistedName[]): void {
    for (const field of fields) {
      const named = names.find(
        (each) => each.field === field.name && each.start <= this.offset && this.offset < each.end,
      );
      if (isClosureName(field.name)) this.addClosure(machine.fieldOf(field));
      else if (named) this.addField(named.name, machine, field);
    }
  }
}

function slotValue(overlay: Overlay, frame: Frame, slot: Slot, signature: TypeSignature, names?: NameList): Value {
  const declared = frame.method.resolve(signature);
  const type = (isComplete(declared) ? undefined : attempt(() => frame.exactType(slot))) ?? declared;
  const locate = (): Location => {
    const location = frame.locate(slot);
    if (slot.kind === 'argument' || !mayHaveForgotten(frame, slot.index)) return location;
    const bytes = overlay.root(type, () => location).bytes();
    if (bytes.every((byte) => byte === 0)) throw optimizedAway();
    return location;
  };
  return overlay.root(type, locate, nameTuples(declared, signature, names));
}

/** `this` as the compiled method has it: it may be a closure or a state machine. */
export function receiverOf(overlay: Overlay, frame: Frame): Value | undefined {
  if (frame.definition.isStatic) return undefined;
  const { owner } = frame.method;
  const type: Type = owner.isValueType ? overlay.target.types.byRef(owner) : owner;
  const receiver = overlay.root(type, () => frame.locate({ kind: 'argument', index: 0 }));
  return owner.isValueType ? receiver.dereference() : receiver;
}

function addArguments(list: VariableList, overlay: Overlay, frame: Frame): void {
  const { definition, module } = frame;
  const args = definition.signature.parameters.map((signature, position) => {
    const { name, token } = definition.parameters[position] ?? {};
    const slot: Slot = { kind: 'argument', index: position + (definition.isStatic ? 0 : 1) };
    return {
      name,
      position,
      token,
      signature,
      value: slotValue(overlay, frame, slot, signature, declaredNames(module, token)),
    };
  });
  for (const { value } of args) if (isClosureParameter(value.type)) list.addClosure(value);
  for (const { name, position, token, signature, value } of args) {
    if (name && isQueryRow(name)) list.addQueryRow(value, signature);
    if (isClosureParameter(value.type) || name?.startsWith('<')) continue;
    list.add(name || `arg${position}`, value, { declaration: { type: signature, token } });
  }
}

/** `this`, the arguments, and the locals that are in scope. */
export function variablesOf(overlay: Overlay, frame: Frame): Variable[] {
  const list = new VariableList(overlay, frame.method, frame.offset);
  const receiver = receiverOf(overlay, frame);
  if (receiver) list.addReceiver(receiver);
  addArguments(list, overlay, frame);

  const scopes = scopesAt(frame.method, frame.offset);
  const signatures = (scopes.length > 0 && frame.method.body?.locals) || [];
  for (const scope of scopes) {
    for (const { name, slot, hidden, tupleNames, dynamicFlags } of scope.variables) {
      const signature = signatures[slot];
      if (!signature) continue;
      const value = slotValue(overlay, frame, { kind: 'local', index: slot }, signature, tupleNames);
      if (isClosureName(name)) list.addClosure(value);
      else if (!hidden && !/^(CS\$|<)/.test(name))
        list.add(name, value, { declaration: { type: signature, dynamicFlags } });
    }
    list.addConstants(scope);
  }
  return list.all;
}

/** The same for an async method or an iterator that is on no stack. It would go on at `offset` of `moveNext`. */
export function variablesOfSuspended(overlay: Overlay, machine: Value, moveNext: Method, offset: IlOffset): Variable[] {
  const list = new VariableList(overlay, moveNext, offset);
  list.addReceiver(machine);
  for (const scope of scopesAt(moveNext, offset)) list.addConstants(scope);
  return list.all;
}
