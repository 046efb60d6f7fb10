import { unknownCode } from '../../../errors/interpreter';
import type { Instruction } from '../../../metadata/instructions';
import { Table, tableOf, type Token } from '../../../metadata/tokens';
import type { Target } from '../../../target/target';
import { resolveField, resolveMethod } from '../../../target/types/members';
import type { Field, Type } from '../../../target/types/type';
import { DynamicMethod } from '../dynamic-method';
import { type Code, Routine, type Step } from '../routine';
import { type Storage, storageNamed, storageOf } from '../storage';

/** Makes the step for one instruction. All that can be worked out ahead of running it is worked out here, once. */
export type Linker = (site: Site) => Step;

/** By the part of an opcode's name before its first dot. */
export type Linkers = Readonly<Record<string, Linker>>;

/** One instruction in one instantiation of a method. */
export class Site {
  /** The parts of the opcode's name after the first: `conv.ovf.i4` has `ovf` and `i4`. */
  readonly suffixes: readonly string[];

  constructor(
    readonly target: Target,
    readonly routine: Routine,
    readonly code: Code,
    readonly index: number,
    readonly instruction: Instruction,
  ) {
    this.suffixes = instruction.name.split('.').slice(1);
  }

  get token(): Token {
    return this.instruction.operand as Token;
  }

  get type(): Type {
    return this.typeOf(this.token);
  }

  get field(): Field {
    return this.dynamic?.field(this.token) ?? resolveField(this.target.types, this.token, this.routine.method);
  }

  get callee(): Routine {
    const { token } = this;
    return Routine.of(this.dynamic?.callee(token) ?? resolveMethod(this.target.types, token, this.routine.method));
  }

  get text(): string {
    return this.dynamic?.text(this.token) ?? this.routine.method.module.metadata.userString(this.token);
  }

  /** The method, if its tokens are not those of a module. */
  get dynamic(): DynamicMethod | undefined {
    const { method } = this.routine;
    return method instanceof DynamicMethod ? method : undefined;
  }

  /** The index of the instruction that a branch leads to. */
  get destination(): number {
    return this.code.indexOf(this.instruction.operand);
  }

  /** Of the type that the opcode's suffix names, or else its token. */
  get storage(): Storage {
    const [suffix] = this.suffixes;
    return suffix === undefined ? this.storageOf(this.type) : storageNamed(suffix);
  }

  /** The type of a `constrained.` prefix. */
  get constraint(): Type | undefined {
    const prefix = this.code.instructions[this.index - 1];
    return prefix?.name === 'constrained.' ? this.typeOf(prefix.operand as Token) : undefined;
  }

  /** Whether its token is a type's. */
  get isOfType(): boolean {
    const table = tableOf(this.token);
    return table === Table.TypeDef || table === Table.TypeRef || table === Table.TypeSpec;
  }

  after(distance: number): Site | undefined {
    return this.within(this.routine, this.code, this.index + distance);
  }

  within(routine: Routine, code: Code, index: number): Site | undefined {
    const instruction = code.instructions[index];
    return instruction && new Site(this.target, routine, code, index, instruction);
  }

  has(suffix: string): boolean {
    return this.suffixes.includes(suffix);
  }

  storageOf(type: Type): Storage {
    return storageOf(this.target.layouts, type);
  }

  private typeOf(token: Token): Type {
    const type = this.routine.method.resolve(token);
    if (type.kind === 'opaque' && type.shape !== 'functionPointer') throw unknownCode(type.name);
    return type;
  }
}
