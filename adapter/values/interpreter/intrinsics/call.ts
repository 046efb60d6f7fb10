import { invalidCode } from '../../../errors/interpreter';
import type { Address } from '../../../target/memory';
import type { Type } from '../../../target/types/type';
import type { Started } from '../activation';
import type { Machine } from '../machine';
import type { Routine } from '../routine';
import { asAddress, asNumber, asReal, type Slot } from '../slots';

/** Stands in for a method that has no IL, or whose IL needs the runtime. */
export type Intrinsic = (call: Call) => Started | boolean | void;

/** By a type's full name, then by a method's name. One entry serves all its overloads, and every version of .NET. */
export type Intrinsics = Readonly<Record<string, Readonly<Record<string, Intrinsic>>>>;

export const doNothing: Intrinsic = () => undefined;

/** The arguments of a call to an intrinsic, of which `this` is the first. */
export class Call {
  constructor(
    readonly machine: Machine,
    readonly routine: Routine,
    readonly args: Slot[],
  ) {}

  slot(index: number): Slot {
    const slot = this.args[index < 0 ? index + this.args.length : index];
    if (slot === undefined) throw invalidCode();
    return slot;
  }

  number(index: number): number {
    return asNumber(this.slot(index));
  }

  real(index: number): number {
    return asReal(this.slot(index)).value;
  }

  address(index: number): Address {
    return asAddress(this.slot(index));
  }

  text(index: number): string {
    return this.machine.objects.text(this.address(index));
  }

  /** The type that a `RuntimeType` argument stands for. */
  type(index: number): Type {
    return this.machine.typeObjects.typeOf(this.address(index));
  }

  /** The runtime type of an argument. */
  typeOf(index: number): Type {
    return this.machine.objects.typeOf(this.address(index));
  }

  /** The declared type of a parameter, where `this` does not count. */
  parameter(index: number): Type | undefined {
    const signature = this.routine.method.definition.signature.parameters.at(index);
    return signature && this.routine.method.resolve(signature);
  }

  /** The method's first generic argument, or else its type's. */
  get genericArgument(): Type {
    const { methodArgs, typeArgs } = this.routine.method;
    const type = methodArgs[0] ?? typeArgs[0];
    if (!type) throw invalidCode();
    return type;
  }

  /** The size of the method's first generic argument. Without one it counts in bytes. */
  get unit(): number {
    const [type] = this.routine.method.methodArgs;
    return type ? this.machine.storageOf(type).size : 1;
  }

  typeObject(type: Type | undefined): Slot {
    return type ? BigInt(this.machine.typeObjects.objectFor(type)) : 0n;
  }

  string(text: string | undefined): Slot {
    return text === undefined ? 0n : BigInt(this.machine.objects.string(text));
  }

  /** Leaves the call to the method's own IL, as for a case in which that throws. */
  interpret(): Slot | undefined {
    return this.machine.interpret(this.routine, this.args);
  }
}
