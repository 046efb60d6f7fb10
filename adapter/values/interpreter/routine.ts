import { decodeInstructions, type Instruction } from '../../metadata/instructions';
import type { ExceptionHandler } from '../../metadata/method-body';
import type { Token } from '../../metadata/tokens';
import { invalidCode } from '../../errors/interpreter';
import { isFramework } from '../../target/types/definitions';
import { resolveVirtual } from '../../target/types/dispatch';
import type { Types } from '../../target/types/types';
import type { Method, NamedType, Type } from '../../target/types/type';
import type { Activation } from './activation';
import { DynamicMethod } from './dynamic-method';
import type { Intrinsic } from './intrinsics/call';
import { intrinsicFor } from './intrinsics/intrinsics';

/** One instruction, with its tokens resolved. */
export type Step = (activation: Activation) => void;

/** Instructions by their index, from `start` up to but not including `end`. */
export interface Region {
  readonly start: number;
  readonly end: number;
}

export interface Handler {
  readonly kind: ExceptionHandler['kind'];
  readonly guarded: Region;
  readonly block: Region;
  readonly filter: Region | undefined;
  readonly catchType: Token | undefined;
}

/** A method's IL. An instruction becomes a step when it first runs, so code that is never reached costs nothing. */
export class Code implements Region {
  readonly start = 0;
  readonly end: number;
  readonly instructions: readonly Instruction[];
  readonly steps: (Step | undefined)[];
  readonly handlers: readonly Handler[];
  /** What a call of it takes of the program's stack, once that has been estimated. */
  frameSize: number | undefined = undefined;
  private readonly indexes: ReadonlyMap<number, number>;

  constructor(
    il: Buffer,
    handlers: readonly ExceptionHandler[],
    readonly localCount: number,
  ) {
    this.instructions = decodeInstructions(il);
    this.end = this.instructions.length;
    this.steps = this.instructions.map(() => undefined);
    this.indexes = new Map<number, number>(this.instructions.map(({ offset }, at) => [offset, at])).set(
      il.length,
      this.end,
    );
    const region = (start: number, end: number): Region => ({ start: this.indexOf(start), end: this.indexOf(end) });
    this.handlers = handlers.map(({ kind, tryStart, tryEnd, handlerStart, handlerEnd, filterStart, catchType }) => ({
      kind,
      guarded: region(tryStart, tryEnd),
      block: region(handlerStart, handlerEnd),
      filter: filterStart === undefined ? undefined : region(filterStart, handlerStart),
      catchType,
    }));
  }

  indexOf(offset: number): number {
    const index = this.indexes.get(offset);
    if (index === undefined) throw invalidCode();
    return index;
  }
}

const synchronizedFlag = 0x20;
const beforeFieldInitFlag = 0x100000;

const routines = new WeakMap<NamedType | DynamicMethod, Map<string, Routine>>();

/** One instantiation of a method, and all that has been worked out about it. It is kept from stop to stop. */
export class Routine {
  /** `this` included. */
  readonly argumentCount: number;
  readonly isVirtual: boolean;
  readonly isFramework: boolean;
  readonly isSynchronized: boolean;
  /** Whether a call runs the static constructor first. Those of the framework set nothing but their own fields. */
  readonly initialisesOwner: boolean;
  /** Whether its IL gives a bare result or throws, and its caller gets a task for either. */
  readonly isWrappedInTask: boolean;
  readonly intrinsic: Intrinsic | undefined;
  /** For a constructor of `string`, the static method that it stands for, once that has been found. */
  maker: Routine | undefined = undefined;
  private knownCode: Code | undefined;
  private readonly overrides = new Map<Type, Routine>();

  private constructor(readonly method: Method) {
    const { definition, owner } = method;
    this.argumentCount = definition.signature.parameters.length + (definition.isStatic ? 0 : 1);
    this.isVirtual = definition.isVirtual;
    this.isFramework = isFramework(owner.module);
    this.isSynchronized = (definition.implFlags & synchronizedFlag) !== 0;
    this.initialisesOwner =
      !this.isFramework &&
      (owner.definition.flags & beforeFieldInitFlag) === 0 &&
      (definition.isStatic || definition.name === '.ctor' || owner.isValueType);
    this.intrinsic = intrinsicFor(method, this.isFramework);
    this.isWrappedInTask = definition.isRuntimeAsync && this.intrinsic !== undefined;
  }

  static of(method: Method): Routine {
    const holder = method instanceof DynamicMethod ? method : method.owner;
    let ofType = routines.get(holder);
    if (!ofType) routines.set(holder, (ofType = new Map<string, Routine>()));
    const key = `${method.definition.token}<${method.methodArgs.map(({ id }) => id).join()}>`;
    let routine = ofType.get(key);
    if (!routine) ofType.set(key, (routine = new Routine(method)));
    return routine;
  }

  get name(): string {
    const { owner, definition } = this.method;
    // A generated stub for a native call is a local function of the method that was declared.
    const name = /^<(.+)>g__/.exec(definition.name)?.[1] ?? definition.name;
    return `${owner.fullName.replaceAll('+', '.').replace(/`\d+/g, '')}.${name}`;
  }

  /** Nothing for a method without IL. */
  get code(): Code | undefined {
    if (this.knownCode) return this.knownCode;
    const { body } = this.method;
    return (this.knownCode = body && new Code(body.il, body.handlers, body.locals.length));
  }

  /** What a virtual call of it runs on this type. */
  on(types: Types, type: Type): Routine {
    let routine = this.overrides.get(type);
    if (!routine) this.overrides.set(type, (routine = Routine.of(resolveVirtual(types, this.method, type))));
    return routine;
  }
}
