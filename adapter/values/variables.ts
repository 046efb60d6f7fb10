// A method's variables as its source has them. The compiler moves a variable that lives across an await or a yield into
// a field of the state machine, one that a lambda or local function captures into a field of a closure, and those of a
// query into an anonymous object that its clauses pass on.
import { attempt } from '../errors/failure';
import { optimizedAway } from '../errors/values';
import type { LocalScope } from '../metadata/portable-pdb';
import type { TypeSignature } from '../metadata/signatures';
import type { IlOffset, Token } from '../metadata/tokens';
import type { HoistedName } from '../symbols/decompiled-symbols';
import { Declarations } from '../target/declarations';
import { mayHaveForgotten } from '../target/forgotten-locals';
import { Frame } from '../target/frame';
import type { Slot } from '../target/frame-slots';
import { isClosureType, stateMachineOfType } from '../target/generated-names';
import { type Role, roleInRow, roleOf } from '../target/generated-variables';
import { fieldsNamedAsLocals } from '../target/member-variables';
import type { Location } from '../target/memory';
import { isClosureParameter } from '../target/method-names';
import { instanceFields } from '../target/types/fields';
import { type Field, isComplete, type Method, type NamedType, namedPart, type Type } from '../target/types/type';
import type { Overlay } from './overlay';
import { staticValue } from './static-value';
import { declaredNames, type NameList, nameTuples } from './tuple-names';
import type { Value } from './value';

/** A variable's type as it is declared: in the method, or in the closure or state machine `holder` that it is a field of. */
interface Declaration {
  readonly type: TypeSignature;
  readonly holder?: Value;
  /** The parameter or field, whose attributes tell what is `dynamic`. A local has its flags in the symbols. */
  readonly token?: Token;
  readonly dynamicFlags?: readonly boolean[];
}

export interface Variable {
  readonly name: string;
  /** What its row is called, where that is not its name. */
  readonly label?: string;
  /** For a `ref` variable, what it refers to. */
  readonly value: Value;
  readonly isConstant?: boolean;
  /** An expression can name it, but Locals does not list it. */
  readonly isUnlisted?: boolean;
  /** A value that the debugger has kept, and that is nowhere in the program to be changed. */
  readonly isCopy?: boolean;
  readonly declaration?: Declaration;
}

/** Where one call keeps its arguments and locals: in a frame or, while a runtime-async call is suspended, in an object. */
export type VariableHomes = Pick<Frame, 'method' | 'sourceOffset' | 'locate' | 'exactType'>;

/** The scopes that contain this offset, outermost first. */
export function scopesAt(method: Method, offset: IlOffset): LocalScope[] {
  const scopes = attempt(() => method.module.debugInfoOf(method.definition).scopes(method.definition.token)) ?? [];
  return scopes.filter(({ start, end }) => start <= offset && offset < end);
}

const deepestClosure = 64;

/** The variables come last, as they hide those of the closures that the others lead to. */
function fieldsByRole(type: NamedType): { field: Field; role: Role }[] {
  return instanceFields(type)
    .flatMap((field) => {
      const role = roleOf(field.name);
      return role ? { field, role } : [];
    })
    .toSorted((left, right) => Number(left.role.kind === 'variable') - Number(right.role.kind === 'variable'));
}

/** Variables are added from the outside in, so an inner one replaces an outer one of its name. */
class VariableList {
  private readonly byName = new Map<string, Variable>();
  private readonly declarations: Declarations;
  private closures = 0;
  /** Whether a closure was still to be made, and its variables are missing. */
  lacksClosure = false;

  constructor(
    private readonly overlay: Overlay,
    private readonly method: Method,
    private readonly offset: IlOffset,
  ) {
    this.declarations = new Declarations(overlay.target.types, method.module, method.definition, offset);
  }

  get all(): Variable[] {
    const variables = [...this.byName.values()];
    return [...variables.filter(({ name }) => name === 'this'), ...variables.filter(({ name }) => name !== 'this')];
  }

  add(name: string, value: Value, traits?: Pick<Variable, 'isConstant' | 'isUnlisted' | 'declaration'>): void {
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
    for (const field of captured)
      if (!field.name.includes('@')) this.addField({ kind: 'variable', name: field.name }, value, field);
  }

  /** An argument, a local or a field, under the name that it was compiled with. */
  addCompiled(role: Role | undefined, value: Value, declaration: Declaration): void {
    if (role?.kind === 'variable') this.add(role.name, value, { declaration });
    else if (role?.kind === 'receiver') this.addReceiver(value);
    else if (role?.kind === 'closure') this.addClosure(value);
    else if (role?.kind === 'queryRow') this.addQueryRow(value, declaration);
  }

  addClosure(holder: Value): void {
    const closure = holder.type.kind === 'byref' ? holder.dereference() : holder;
    const type = namedPart(closure.type);
    // A closure is made when its scope is entered. One that cannot be read still names its variables.
    const isUnmade = type && attempt(() => closure.isNull);
    if (isUnmade) this.lacksClosure = true;
    if (!type || isUnmade || ++this.closures > deepestClosure) return;
    for (const { field, role } of fieldsByRole(type)) {
      if (role.kind !== 'variable' || this.declarations.isMeant(field.definition)) this.addField(role, closure, field);
    }
  }

  addConstants(): void {
    for (const { name, type, value, isOuter } of this.declarations.constants) {
      const resolved = attempt(() => this.method.resolve(type));
      if (!resolved) continue;
      const traits = { isConstant: true, isUnlisted: isOuter };
      if (value.type === 'decimal') this.add(name, this.overlay.holding(resolved, value.bytes), traits);
      else if (value.type !== 'other') this.add(name, this.overlay.constant(resolved, value), traits);
    }
  }

  /** Those that the source names like locals, and that are fields of the user's own type. */
  addMemberFields(frame: Frame | undefined): void {
    const self = this.byName.get('this')?.value;
    for (const { name, field } of fieldsNamedAsLocals(this.overlay.target.types, this.method)) {
      const { isStatic, type, token } = field.definition;
      const value = isStatic ? staticValue(this.overlay, field, frame) : self?.fieldOf(field);
      if (value && !this.byName.has(name)) this.add(name, value, { declaration: { type, token } });
    }
  }

  private addQueryRow(row: Value, { type: signature, holder }: Declaration): void {
    const type = namedPart(row.type);
    if (!type || signature.kind !== 'named') return;
    for (const field of instanceFields(type)) {
      const { type: parameter } = field.definition;
      const declared = parameter.kind === 'typeParameter' ? signature.args[parameter.index] : undefined;
      if (declared) this.addCompiled(roleInRow(field.name), row.fieldOf(field), { type: declared, holder });
    }
  }

  private addField(role: Role, holder: Value, field: Field): void {
    const { type, token } = field.definition;
    this.addCompiled(role, holder.fieldOf(field), { type, holder, token });
  }

  private addStateMachine(machine: Value, type: NamedType): void {
    const fields = fieldsByRole(type);
    for (const { field, role } of fields) if (role.scope === undefined) this.addField(role, machine, field);

    const decompiled = type.module.pdb ? undefined : type.module.decompiled.hoistedNames(this.method.definition.token);
    if (decompiled) return this.addDecompiled(machine, instanceFields(type), decompiled);

    const known = this.declarations.hoisted;
    const hoisted = fields.filter(
      ({ role, field }) => role.scope !== undefined && known.get(field.definition) !== false,
    );
    for (const { role, field } of hoisted) {
      // Without scopes there is no telling which of two variables of one name is the live one, so neither is shown
      // under that name.
      const namesakes = known.has(field.definition)
        ? []
        : hoisted.filter((other) => other.role.name === role.name).map((each) => each.field);
      const suffix = namesakes.length > 1 ? ` (${namesakes.indexOf(field) + 1})` : '';
      this.addField({ ...role, name: role.name + suffix }, machine, field);
    }
  }

  private addDecompiled(machine: Value, fields: readonly Field[], names: readonly HoistedName[]): void {
    for (const field of fields) {
      const named = names.find(
        (each) => each.field === field.name && each.start <= this.offset && this.offset < each.end,
      );
      if (roleOf(field.name)?.kind === 'closure') this.addClosure(machine.fieldOf(field));
      else if (named) this.addField({ kind: 'variable', name: named.name }, machine, field);
    }
  }
}

function locateSlot(overlay: Overlay, frame: VariableHomes, slot: Slot, type: Type): Location {
  const location = frame.locate(slot, type);
  if (!mayHaveForgotten(frame, slot)) return location;
  const bytes = overlay.root(type, () => location).bytes();
  if (bytes.every((byte) => byte === 0)) throw optimizedAway();
  return location;
}

function slotValue(
  overlay: Overlay,
  frame: VariableHomes,
  slot: Slot,
  signature: TypeSignature,
  names?: NameList,
): Value {
  const declared = frame.method.resolve(signature);
  const type = (isComplete(declared) ? undefined : attempt(() => frame.exactType(slot))) ?? declared;
  return overlay.root(type, () => locateSlot(overlay, frame, slot, type), nameTuples(declared, signature, names));
}

/** `this` as the compiled method has it: it may be a closure or a state machine. */
export function receiverOf(overlay: Overlay, frame: VariableHomes): Value | undefined {
  if (frame.method.definition.isStatic) return undefined;
  const { owner } = frame.method;
  const type: Type = owner.isValueType ? overlay.target.types.byRef(owner) : owner;
  const receiver = overlay.root(type, () => locateSlot(overlay, frame, { kind: 'argument', index: 0 }, type));
  return owner.isValueType ? receiver.dereference() : receiver;
}

function addArguments(list: VariableList, overlay: Overlay, frame: VariableHomes): void {
  const { definition, module } = frame.method;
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
    if (!isClosureParameter(value.type))
      list.addCompiled(roleOf(name || `arg${position}`), value, { type: signature, token });
  }
}

function listOf(overlay: Overlay, frame: VariableHomes): VariableList {
  const list = new VariableList(overlay, frame.method, frame.sourceOffset);
  const receiver = receiverOf(overlay, frame);
  if (receiver) list.addReceiver(receiver);
  addArguments(list, overlay, frame);

  const scopes = scopesAt(frame.method, frame.sourceOffset);
  const signatures = (scopes.length > 0 && frame.method.body?.locals) || [];
  for (const scope of scopes) {
    for (const { name, slot, hidden, tupleNames, dynamicFlags } of scope.variables) {
      const signature = signatures[slot];
      if (!signature) continue;
      const value = slotValue(overlay, frame, { kind: 'local', index: slot }, signature, tupleNames);
      const role = roleOf(name);
      if (!hidden || role?.kind === 'closure') list.addCompiled(role, value, { type: signature, dynamicFlags });
    }
  }
  list.addConstants();
  list.addMemberFields(frame instanceof Frame ? frame : undefined);
  return list;
}

/** `this`, the arguments, and the locals that are in scope. */
export const variablesOf = (overlay: Overlay, frame: VariableHomes): Variable[] => listOf(overlay, frame).all;

/** The same, unless another call of the method could have other names or types at this place. */
export function lastingVariablesOf(overlay: Overlay, frame: VariableHomes): Variable[] | undefined {
  const { method } = frame;
  const declared = [...method.definition.signature.parameters, ...(method.body?.locals ?? [])];
  const list = declared.every((type) => isComplete(method.resolve(type))) ? listOf(overlay, frame) : undefined;
  return list?.lacksClosure ? undefined : list?.all;
}

/** The declared arguments and all locals, which needs no symbols. */
export function slotValues(overlay: Overlay, frame: VariableHomes): Value[] {
  const { definition, body } = frame.method;
  const first = definition.isStatic ? 0 : 1;
  return [
    ...definition.signature.parameters.map((type, at) =>
      slotValue(overlay, frame, { kind: 'argument', index: first + at }, type),
    ),
    ...(body?.locals ?? []).map((type, index) => slotValue(overlay, frame, { kind: 'local', index }, type)),
  ];
}

/** The same for an async method or an iterator that is on no stack. It would go on at `offset` of `moveNext`. */
export function variablesOfSuspended(overlay: Overlay, machine: Value, moveNext: Method, offset: IlOffset): Variable[] {
  const list = new VariableList(overlay, moveNext, offset);
  list.addReceiver(machine);
  list.addConstants();
  list.addMemberFields(undefined);
  return list.all;
}
